// One player: who they are, and their games, debts and movements together.

import { html } from "../dom.js";
import { money, signedMoney } from "../table/money.js";
import { debtsListing } from "./debts.js";
import { gamesListing } from "./games.js";
import { code, link, pagedListing, panel, when, words } from "./listing.js";

async function about(api, player) {
  const { balances } = await api.get(`/v1/players/${player.id}/wallet`);
  const facts = [
    player.guest ? "guest" : player.external_id,
    player.suspended && "suspended",
    ...Object.entries(balances).map(([currency, amount]) => money(amount, currency)),
  ];
  const name = html("bdi", {}, player.name ?? "An erased player");
  return html("p", { class: "found" }, name, " ", code(player.id), " · ", facts.filter(Boolean).join(" · "));
}

const movements = (api, { id }) =>
  pagedListing({
    headings: ["When", "What", "Amount", "Game", "Transaction"],
    read: (cursor) => api.get(`/v1/players/${id}/transactions`, { cursor, limit: 25 }),
    cells: ({ at, type, reason, amount, currency, to, game_id: game, transaction_id: transaction }) => [
      when(at),
      type === reason ? type : `${type}: ${words(reason)}`,
      signedMoney(to === `player:${id}` ? amount : -amount, currency),
      game && link({ game }, code(game)),
      code(transaction),
    ],
    none: "None. Money in a platform's own wallet is listed in each game.",
  });

export async function playerPanels(api, player, { status, reload }) {
  const [who, debts, games, entries] = await Promise.all([
    about(api, player),
    debtsListing(api, { player: player.id, reload }),
    gamesListing(api, { status, player: player.id }),
    movements(api, player),
  ]);
  return [
    who,
    panel("Their debts", debts),
    panel("Their games", games),
    panel("Their movements in the ledger", entries),
  ];
}
