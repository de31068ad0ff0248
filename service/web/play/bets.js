// The side bets: the pool for everyone to see, and a form for those who are out.

import { field, form, html, refresh, select } from "../dom.js";
import { money, toMinor, toTyped } from "../table/money.js";
import { nameOf } from "../table/names.js";

const MOST_NAMED = 3;

function betForm({ on, amount }, view, move) {
  const typed = (minor) => toTyped(minor, view.currency);
  const value = typed(Math.min(amount.max, Math.max(amount.min, Math.round(view.ante / 2))));
  const send = (fields) =>
    move("side-bets", { on: fields.on, amount: toMinor(fields.amount, view.currency), pool: view.side_bets.number });
  return form(
    {},
    send,
    field(
      "Who draws the Ace next?",
      select(
        { name: "on" },
        on.one_of.map((id) => [id, nameOf(view, id)]),
      ),
    ),
    field(
      "Stake",
      html("input", {
        name: "amount",
        type: "number",
        required: true,
        min: typed(amount.min),
        max: typed(amount.max),
        step: typed(1),
        value,
      }),
    ),
    html("button", {}, "Bet"),
  );
}

function pool(view) {
  const { open, pool: total, bets } = view.side_bets;
  const backed = new Map();
  for (const { on, amount } of bets) backed.set(on, (backed.get(on) ?? 0) + amount);
  const favourites = [...backed].sort((a, b) => b[1] - a[1]).slice(0, MOST_NAMED);
  const named = favourites.map(([id, amount]) => `${money(amount, view.currency)} on ${nameOf(view, id)}`);
  const heading = html("b", {}, `Side bets${open ? "" : " (closed)"}: ${money(total, view.currency)}`);
  return total > 0 && [heading, ` · ${named.join(", ")}${backed.size > MOST_NAMED ? "…" : ""}`];
}

export function createBets(move) {
  const [summary, slip] = [html("p"), html("div")];
  const element = html("section", { class: "bets", "aria-label": "Side bets" }, summary, slip);
  function draw(view) {
    const action = view.actions.find((each) => each.name === "side-bets");
    element.hidden = view.status !== "playing" || !(action || view.side_bets.pool);
    summary.hidden = !view.side_bets.pool;
    refresh(summary, view.side_bets, () => pool(view));
    refresh(slip, [action, view.side_bets.number], () => action && betForm(action, view, move));
  }
  return { element, draw };
}
