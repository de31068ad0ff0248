// How the check of a proof stops at the first thing that is wrong, with words for a player.

export class Flaw extends Error {}

export function insist(holds, flaw) {
  if (!holds) throw new Flaw(flaw);
}

export const named = ({ version, type }) => `Event ${version} (${type.replaceAll("_", " ")})`;
export const endsTheGame = ({ type }) => type === "game_finished" || type === "game_cancelled";
