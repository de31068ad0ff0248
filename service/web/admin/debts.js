// What is owed and has not reached its wallet, why not, and the two remedies.

import { button, html } from "../dom.js";
import { notice } from "../notice.js";
import { money } from "../table/money.js";
import { actor, code, link, pagedListing, panel, sheet, when, words } from "./listing.js";

function trouble({ held, attempts, last_error: error, next_attempt_at: next, acts }) {
  if (held) return ["Its game is ", link({ page: "holds" }, "held"), "."];
  return [
    attempts
      ? `Failed attempts: ${attempts}. ${error ?? ""}`
      : "No attempt has failed. If it stays here, is a worker running?",
    next && html("div", { class: "dim" }, "Next try: ", when(next)),
    acts.slice(-3).map((done) => html("div", { class: "dim" }, `${done.act} by ${actor(done)}, `, when(done.at))),
  ];
}

/** Everyone's debts, or one `player`'s. The API has no filter, so theirs are picked from its pages. */
export function debtsListing(api, { player, reload }) {
  async function remedy(debt, act) {
    // After a refusal too, as it means that the debt is no longer as listed.
    const { status } = await api.post(`/v1/admin/obligations/${encodeURIComponent(debt.id)}/${act}`).finally(reload);
    notice(status === "owed" ? "A worker will try it now." : `It is now ${status}.`);
  }

  function resolve(debt) {
    const sum = money(debt.amount, debt.currency);
    const warning = `The service will never pay these ${sum}. Once this succeeds, and the wallet shows no transaction ${debt.transaction_id}, pay it yourself.`;
    return confirm(warning) && remedy(debt, "resolve");
  }

  async function read(cursor) {
    const page = await api.get("/v1/admin/obligations", { cursor, limit: player ? 1000 : 50 });
    return { ...page, items: page.items.filter((debt) => !player || debt.player === player) };
  }

  const resolvable = (debt) => debt.kind === "payout" || (debt.kind === "rollback" && debt.wallet === "platform");
  return pagedListing({
    headings: ["Game", "To", "Amount", "Since", "Why it waits", "Remedy"],
    read,
    cells: (debt) => [
      link({ game: debt.game_id }, code(debt.game_id)),
      debt.player ? link({ find: debt.player }, code(debt.player)) : "a pool of side bets",
      [
        html("b", {}, money(debt.amount, debt.currency)),
        html("div", { class: "dim" }, `${debt.kind}: ${words(debt.reason)}`),
      ],
      when(debt.since),
      trouble(debt),
      !debt.held &&
        html(
          "div",
          { class: "row" },
          button("Retry", () => remedy(debt, "retry")),
          resolvable(debt) && button("Mark as paid", () => resolve(debt), "quiet"),
        ),
    ],
    none: "Nothing is owed.",
  });
}

export const debtsPage = async (api, { reload }) =>
  sheet("Debts", button("Refresh", reload), panel("Owed", await debtsListing(api, { reload })));
