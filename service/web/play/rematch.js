// Playing again: finds or opens the next table, and brings the bots along.

import { gamePath } from "../client/api.js";
import { trying } from "./refusals.js";

const countBots = (view) => view.players.filter((player) => player.bot).length;

/** The id of the table to go to. */
export async function findRematch(api, view, invite) {
  const { game } = await api.post(`${gamePath(view.id)}/rematch`).catch(trying("rematch"));
  const next = await api.get(gamePath(game.rematch), { invite });

  // Only its host is offered bots. A seat is left for them, and as they then sit last, a person's seed decides the deal.
  const free = (next.actions.find((action) => action.name === "bots")?.count.max ?? 0) - 1;
  const count = Math.min(free, countBots(view));
  if (count > 0 && !countBots(next)) {
    // The table is there either way, and has its own button for bots.
    await api.post(`${gamePath(next.id)}/bots`, { count }).catch(() => {});
  }
  return next.id;
}
