// A game's money as its log tells it: each stake, each debt, and each payment of one.

import { html } from "../dom.js";
import { money } from "../table/money.js";
import { nameOf } from "../table/names.js";
import { actor, code, listing, words } from "./listing.js";

const staked = (data) => [{ ...data, what: "staked" }];
const owed = (payouts, reason) => payouts.map((payout) => ({ ...payout, reason, what: "owed" }));

const MOVEMENTS = {
  ante_paid: staked,
  buy_back_paid: staked,
  side_bet_placed: staked,
  player_left: (data) => owed([data], data.reason),
  dare_taken: (data) => owed([data], data.reason),
  side_bets_settled: (data) => owed(data.payouts, data.reason),
  game_finished: (data) => [...owed(data.payouts, "win"), { amount: data.rake, reason: "rake", what: "kept" }],
  game_cancelled: (data) => owed(data.refunds, "refund"),
  payout_completed: (data) => [
    { ...data, what: data.resolved ? ["marked as paid by ", actor(data.by, data.by_name) ?? "an admin"] : "paid" },
  ],
};

export function createMovements(events, view) {
  const bots = new Set(view.players.filter((player) => player.bot).map((player) => player.id));
  const movements = events
    .flatMap(({ type, data, version }) => (MOVEMENTS[type]?.(data) ?? []).map((movement) => ({ ...movement, version })))
    .filter((movement) => movement.amount > 0);
  const who = (id) =>
    !id ? "The house" : view.players.some((player) => player.id === id) ? nameOf(view, id) : code(id);
  const rows = movements.map(({ version, player, what, reason, amount, transaction_id: id }) => [
    version,
    who(player),
    [what, `: ${words(reason)}`],
    money(amount, view.currency),
    bots.has(player) ? "a bot has no wallet" : code(id),
  ]);
  const list = rows.length
    ? listing(["Event", "Who", "What", "Amount", "Transaction"], rows)
    : html("p", { class: "dim" }, "No money moved.");
  return {
    element: html("section", { class: "panel movements", "aria-label": "Money" }, html("h3", {}, "Money"), list),
    draw: (version) =>
      list
        .querySelectorAll("tbody tr")
        .forEach((each, i) => each.classList.toggle("later", movements[i].version > version)),
  };
}
