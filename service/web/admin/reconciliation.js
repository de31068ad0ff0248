// Whether the logs and the ledger agree, and where they do not.

import { button, html, put } from "../dom.js";
import { money } from "../table/money.js";
import { code, link, listing, row, when } from "./listing.js";

// It reads the whole store, so it gets a long wait and is never sent again unasked.
const PATIENCE = { answerMs: 600_000, tries: 1 };
const words = (name) => name.replaceAll("_", " ");
const panel = (title, ...parts) =>
  html("section", { class: "panel", "aria-label": title }, html("h3", {}, title), parts);

function faults(title, items, count) {
  const cells = ({ detail, game_id: game, player, transaction_id: id, amount, currency }) => [
    detail,
    game && link({ game }, code(game)),
    player && link({ find: player }, code(player)),
    code(id),
    amount !== null && currency ? money(amount, currency) : amount,
  ];
  const more = count > items.length && html("small", {}, `The first ${items.length} of ${count}.`);
  return (
    count > 0 &&
    panel(title, listing(["What", "Game", "Player", "Transaction", "Amount"], items.map(cells).map(row)), more)
  );
}

function totals(title, byCurrency) {
  const currencies = Object.keys(byCurrency);
  if (!currencies.length) return null;
  const line = (part) =>
    row([words(part), ...currencies.map((currency) => money(byCurrency[currency][part], currency))]);
  return panel(title, listing(["Total", ...currencies], Object.keys(byCurrency[currencies[0]]).map(line)));
}

function report(found) {
  const checked = Object.entries(found.checked).filter(([, count]) => count > 0);
  const verdict = found.balanced
    ? "Balanced: the logs and the ledger agree."
    : `Not balanced. Discrepancies: ${found.discrepancy_count}.`;
  return [
    html("p", { class: `verdict ${found.balanced ? "good" : "bad"}`, role: "status" }, verdict),
    html(
      "small",
      {},
      when(found.at),
      checked.map(([name, count]) => ` · ${words(name)}: ${count}`),
    ),
    faults("Discrepancies", found.discrepancies, found.discrepancy_count),
    faults("Begun, and not in the ledger", found.unconfirmed, found.unconfirmed_count),
    totals("The built-in ledger", found.totals),
    totals("The platform's wallet, by the logs alone", found.outside_totals),
  ];
}

export async function reconciliationPage(api) {
  const page = html("div", { class: "sheet" });
  const show = (control, parts) => put(page, html("header", {}, html("h1", {}, "Reconciliation"), control), parts);
  async function run() {
    show(null, html("p", { class: "dim" }, "Reading every log and wallet…"));
    const failed = (problem) => html("p", { class: "bad" }, problem.message);
    show(button("Run again", run), await api.get("/v1/admin/reconciliation", {}, PATIENCE).then(report, failed));
  }
  run();
  return page;
}
