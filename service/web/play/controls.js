// The dock's buttons. The view's `actions` say which moves are open and their ranges, so there are no rules here.

import { button, field, form, html, select } from "../dom.js";
import { cardName } from "../table/cards.js";
import { gameOf } from "../table/games.js";
import { money } from "../table/money.js";
import { counted, nameOf, seatOfViewer } from "../table/names.js";
import { spending } from "./taps.js";

/** Marks the control that takes the keyboard when a turn comes. Never one that spends money. */
function first(element) {
  element.dataset.first = "";
  return element;
}

export function risk(view, count) {
  const { cards, name } = gameOf(view).fateful(view);
  const percent = (100 * Math.min(count * cards.length, view.cards_left)) / view.cards_left;
  return `${percent.toFixed(percent < 10 ? 1 : 0)}% chance of ${name}`;
}

function slider({ name, range, value, describe, label, send, extra }) {
  const input = html("input", {
    type: "range",
    name,
    ...range,
    value,
    "aria-label": name === "count" ? "Cards to draw" : "Where to cut",
  });
  const [words, submit] = [html("span"), html("button", { class: name === "count" ? "primary" : null })];
  input.oninput = () => {
    words.textContent = describe(input.valueAsNumber);
    submit.textContent = label(input.valueAsNumber);
  };
  input.oninput();
  // Firefox does not submit a form on Enter in a slider.
  input.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    submit.click();
  };
  if (name === "count") first(input);
  const sendNumber = (fields) => send({ ...fields, [name]: Number(fields[name]) });
  return form({ class: `slider ${name}` }, sendNumber, html("label", { class: "field" }, words, input), extra, submit);
}

function draw({ count, prefer }, view, move) {
  if (!count) return first(button(gameOf(view).drawLabel(view), () => move("draw"), "primary"));
  const othersHold = view.players.flatMap((player) => (player.id === view.you.id ? [] : (player.held ?? [])));
  const choice = prefer && view.options.jokers > 0 && othersHold.length > 1;
  return slider({
    name: "count",
    range: count,
    value: 1,
    describe: (cards) => risk(view, cards),
    label: (cards) => `Draw ${counted(cards, "card")}`,
    send: (body) => move("draw", body),
    extra:
      choice &&
      field(
        "A Joker takes",
        select(
          { name: "prefer" },
          prefer.one_of.map((card) => [card, cardName(card)]),
        ),
      ),
  });
}

const cut = ({ position }, view, move) =>
  slider({
    name: "position",
    range: position,
    value: Math.ceil(position.max / 2),
    describe: () => "Cut first, if you like",
    label: (at) => `Cut at ${at}`,
    send: (body) => move("cut", body),
  });

function ante(action, view, move) {
  const sum = (amount) => money(amount, view.currency);
  const sit = view.ante ? `Sit down for ${sum(view.ante)}` : "Sit down";
  return spending(
    button(view.status === "open" ? sit : `Pay ${sum(view.options.re_ante)}`, () => move("ante"), "primary"),
  );
}

function bots({ count }, view, move) {
  const value = Math.min(count.max, Math.max(view.min_players - view.players.length, 3));
  const input = html("input", {
    type: "number",
    name: "count",
    required: true,
    ...count,
    value,
    class: "narrow",
    "aria-label": "How many bots",
  });
  return form({}, (fields) => move("bots", { count: Number(fields.count) }), input, html("button", {}, "Add bots"));
}

// In the order shown. Moves that are not listed belong to other panels.
export const CONTROLS = {
  resume: (action, view, move) => button("I'm back", () => move("resume"), "primary"),
  ante,
  start: (action, view, move) => button("Start the game", () => move("start"), "primary"),
  bots,
  cut,
  roll: (action, view, move) => first(button("Roll the die", () => move("roll"), "primary")),
  draw,
  "play-club": (action, view, move) => button("Play the Club", () => move("play-club")),
  "buy-back": (action, view, move) =>
    spending(button(`Buy back for ${money(view.options.buy_back, view.currency)}`, () => move("buy-back"), "primary")),
  vote: ({ suspect }, view, move) =>
    suspect.one_of.map((id) => button(`Vote for ${nameOf(view, id)}`, () => move("vote", { suspect: id }), "primary")),
  pass: (action, view, move) => button(view.phase === "re_ante" ? "Fold" : "Pass", () => move("pass")),
  rematch: (action, view, move) =>
    button(view.rematch ? "Go to the rematch" : "Rematch", () => move("rematch"), "primary"),
};

export const isAsked = (view) =>
  view.waiting_for.includes(view.you?.id) &&
  !view.held &&
  !seatOfViewer(view).away &&
  view.actions.some(({ name }) => name in CONTROLS);

/** The actions to draw, by name. Nothing is urgent once the game is over, so that waits until the picture is `over` too. */
export function offeredControls(view, over) {
  if (view.held || (view.phase === "over" && !over)) return new Map();
  const offered = new Map(view.actions.map((action) => [action.name, action]));
  // An absent player's turn lasts a second. Its controls would only flash, and push "I'm back" about.
  return offered.has("resume") ? new Map([["resume", offered.get("resume")]]) : offered;
}
