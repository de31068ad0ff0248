// What is owed and has not reached its wallet, why not, and the two remedies.

import { button, html } from "../dom.js";
import { notice } from "../notice.js";
import { money } from "../table/money.js";
import { code, link, pagedListing, when } from "./listing.js";

function trouble({ attempts, last_error: error, next_attempt_at: next, acts }) {
  return [
    attempts
      ? `Failed attempts: ${attempts}. ${error ?? ""}`
      : "No attempt has failed. If it stays here, is a worker running?",
    next && html("div", { class: "dim" }, "Next try: ", when(next)),
    acts.slice(-3).map(({ act, by, at }) => html("div", { class: "dim" }, `${act} by ${by}, `, when(at))),
  ];
}

export async function debtsPage(api, { reload }) {
  async function remedy(debt, act) {
    const { status } = await api.post(`/v1/admin/obligations/${encodeURIComponent(debt.id)}/${act}`);
    notice(status === "owed" ? "A worker will try it now." : `It is now ${status}.`);
    await reload();
  }

  function resolve(debt) {
    const sum = money(debt.amount, debt.currency);
    const warning = `The service will never pay these ${sum}. Once this succeeds, and the wallet shows no transaction ${debt.id}, pay it yourself.`;
    return confirm(warning) && remedy(debt, "resolve");
  }

  const resolvable = (debt) => debt.kind === "payout" || (debt.kind === "rollback" && debt.wallet === "platform");
  const list = await pagedListing({
    headings: ["Game", "To", "Amount", "Since", "Why it waits", "Remedy"],
    read: (cursor) => api.get("/v1/admin/obligations", { cursor, limit: 50 }),
    cells: (debt) => [
      link({ game: debt.game_id }, code(debt.game_id)),
      debt.player ? link({ find: debt.player }, code(debt.player)) : "a pool of side bets",
      [html("b", {}, money(debt.amount, debt.currency)), html("div", { class: "dim" }, `${debt.kind}: ${debt.reason}`)],
      when(debt.since),
      trouble(debt),
      html(
        "div",
        { class: "row" },
        button("Retry", () => remedy(debt, "retry")),
        resolvable(debt) && button("Mark as paid", () => resolve(debt), "quiet"),
      ),
    ],
    none: "Nothing is owed.",
  });
  const header = html("header", {}, html("h1", {}, "Debts"), button("Refresh", reload));
  return html("div", { class: "sheet" }, header, html("section", { class: "panel" }, list));
}
