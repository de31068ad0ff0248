// Sitting down. The seed sent, the commitments seen and the invite are kept, for the check at the end and for the link.

import { gamePath, randomHex } from "../client/api.js";
import { readEvents } from "../client/follow.js";
import { trying } from "./refusals.js";

const KEY = "spadille.seats";
const MOST_KEPT = 200;

const kept = (store) => JSON.parse(store.getItem(KEY)) ?? [];

export async function sitDown(api, store, view, invite) {
  const clientSeed = randomHex();
  const { id: game, commitment, witness } = view;
  const seat = { game, player: view.you.id, clientSeed, commitment, witness, invite };
  const keep = () => store.setItem(KEY, JSON.stringify([seat, ...kept(store)].slice(0, MOST_KEPT)));
  try {
    const answer = await api.post(`${gamePath(game)}/ante`, { client_seed: clientSeed, invite }).catch(trying("sit"));
    keep();
    return answer;
  } catch (problem) {
    // The last seat starts the game, and is taken even if the witness is then too slow for an answer.
    const since = witness && problem.status === 503 ? await readEvents(api, game, { after: view.version, invite }) : [];
    if (since.some(({ data }) => data.client_seed === clientSeed)) keep();
    throw problem;
  }
}

export const knownAtSeating = (store, view) =>
  kept(store).find((seat) => seat.game === view.id && seat.player === view.you?.id) ?? {};
