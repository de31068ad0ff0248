// Playing again: finds or opens the next table, and brings the bots along.

import { gamePath } from "../client/api.js";
import { trying } from "./refusals.js";

const SETTINGS = [
  "variant",
  "ante",
  "currency",
  "min_players",
  "max_players",
  "turn_seconds",
  "lobby_seconds",
  "max_side_bet",
  "private",
  "start_on_expiry",
  "max_draw",
  "matched_bets",
];

const offered = (view, name) => view.actions.find((action) => action.name === name);
const countBots = (view) => view.players.filter((player) => player.bot).length;

function openOneLike(api, view) {
  // The rake is not a player's to name.
  const options = { ...view.options, rake_bps: undefined };
  const settings = Object.fromEntries(SETTINGS.map((name) => [name, view[name]]));
  return api.post("/v1/games", { ...settings, options }).catch(trying("open"));
}

/** The id of the table to go to. A rematch that closed unplayed leads on to its own. */
export async function findRematch(api, view, invite) {
  let next = view;
  do {
    const id = offered(next, "rematch")
      ? (await api.post(`${gamePath(next.id)}/rematch`).catch(trying("open"))).game.rematch
      : next.rematch;
    next = await api.get(gamePath(id), { invite });
  } while (next.status === "cancelled" && (next.rematch || offered(next, "rematch")));
  // Only those who sat at the closed table may follow it with a rematch.
  if (next.status === "cancelled") next = await openOneLike(api, view);

  // Only its host is offered bots. A seat is left for them, and as they then sit last, a person's seed decides the deal.
  const free = (offered(next, "bots")?.count.max ?? 0) - 1;
  const count = Math.min(free, countBots(view));
  if (count > 0 && !countBots(next)) {
    // The table is there either way, and has its own button for bots.
    await api.post(`${gamePath(next.id)}/bots`, { count }).catch(() => {});
  }
  return next.id;
}
