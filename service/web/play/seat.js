// Sitting down. The seed sent, the commitment seen and the invite are kept, for the check at the end and for the link.

import { gamePath, randomHex } from "../client/api.js";
import { trying } from "./refusals.js";

const KEY = "spadille.seats";
const MOST_KEPT = 200;

const kept = (store) => JSON.parse(store.getItem(KEY)) ?? [];

export async function sitDown(api, store, view, invite) {
  const clientSeed = randomHex();
  const answer = await api.post(`${gamePath(view.id)}/ante`, { client_seed: clientSeed, invite }).catch(trying("sit"));
  const seat = { game: view.id, player: view.you.id, clientSeed, commitment: view.commitment, invite };
  store.setItem(KEY, JSON.stringify([seat, ...kept(store)].slice(0, MOST_KEPT)));
  return answer;
}

export const knownAtSeating = (store, view) =>
  kept(store).find((seat) => seat.game === view.id && seat.player === view.you?.id) ?? {};
