// Playing again: finds or opens the next table, and brings the bots along.

import { gamePath } from "../client/api.js";
import { trying } from "./refusals.js";

const offered = (view, name) => view.actions.find((action) => action.name === name);
const countBots = (view) => view.players.filter((player) => player.bot).length;

/** The id of the table to go to. A rematch that closed unplayed leads on to its own. */
export async function findRematch(api, view, invite) {
  let next = view;
  do {
    const id = offered(next, "rematch")
      ? (await api.post(`${gamePath(next.id)}/rematch`).catch(trying("open"))).game.rematch
      : next.rematch;
    next = await api.get(gamePath(id), { invite });
  } while (next.status === "cancelled" && (next.rematch || offered(next, "rematch")));

  // Only its host is offered bots. A seat is left for them, and as they then sit last, a person's seed decides the deal.
  const free = (offered(next, "bots")?.count.max ?? 0) - 1;
  const count = Math.min(free, countBots(view));
  if (count > 0 && !countBots(next)) {
    // The table is there either way, and has its own button for bots.
    await api.post(`${gamePath(next.id)}/bots`, { count }).catch(() => {});
  }
  return next.id;
}
