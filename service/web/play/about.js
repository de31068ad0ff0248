// The table's name, stakes and house rules, and the ways out of it.

import { button, html } from "../dom.js";
import { cardName } from "../table/cards.js";
import { gameOf } from "../table/games.js";
import { money } from "../table/money.js";

export const optionLabel = (name) =>
  name
    .replace(/^re_/, "re-")
    .replaceAll("_", " ")
    .replace(/^./, (c) => c.toUpperCase());
export const choiceLabel = (choice) => (/^[A-Z0-9]{2}$/.test(choice) ? cardName(choice) : choice.replaceAll("_", " "));

function houseRules(view, variant) {
  return variant.options
    .filter(({ name, default: usual }) => JSON.stringify(view.options[name]) !== JSON.stringify(usual))
    .map(({ name, type }) => {
      const value = view.options[name];
      if (name === "dealer") return `Seat ${value + 1} deals first`;
      if (name === "rake_bps") return `Rake ${value / 100}%`;
      if (type === "by_players")
        return Object.entries(value).map(([players, cards]) => `Dare ${cards} from ${players} players`);
      const show = { amount: money, choice: choiceLabel, boolean: (on) => (on ? "on" : "off") }[type] ?? String;
      return `${optionLabel(name)}: ${show(value, view.currency)}`;
    });
}

export function about(view, variant, move) {
  const may = (name) => view.actions.some((action) => action.name === name);
  const ante = view.ante ? `Ante ${money(view.ante, view.currency)}` : "For fun";
  const terms = [ante, `${view.turn_seconds} s a turn`, view.private && "Private", houseRules(view, variant)];
  const exits = [
    may("leave") && button(view.status === "open" ? "Leave my seat" : "Step away", () => move("leave"), "quiet"),
    may("cancel") && button("Close the table", () => move("cancel"), "quiet"),
  ];
  return [
    html("h1", {}, gameOf(view).name),
    html("small", {}, terms.flat(2).filter(Boolean).join(" · ")),
    html(
      "details",
      { open: view.status === "open" },
      html("summary", {}, "How to play"),
      html("p", {}, variant.summary, " ", html("span", { class: "dim" }, `By ${variant.inventor}.`)),
      html("p", { class: "dim" }, "The cards are sealed under ", html("code", {}, view.commitment)),
    ),
    exits.some(Boolean) && html("div", { class: "row" }, exits),
  ];
}
