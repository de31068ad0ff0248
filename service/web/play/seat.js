// Sitting down. The seed sent and the commitment seen are kept by the tab, for the check at the end.

import { gamePath, randomHex } from "../client/api.js";
import { tabStore } from "../client/storage.js";

const key = (view) => `spadille.seat.${view.id}`;

export async function sitDown(api, view, invite) {
  const clientSeed = randomHex();
  const answer = await api.post(`${gamePath(view.id)}/ante`, { client_seed: clientSeed, invite });
  tabStore.setItem(key(view), JSON.stringify({ clientSeed, commitment: view.commitment }));
  return answer;
}

export const knownAtSeating = (view) => JSON.parse(tabStore.getItem(key(view))) ?? {};
