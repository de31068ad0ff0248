// The dock's buttons. The view's `actions` say which moves are open and their ranges, so there are no rules here.

import { button, field, form, html, select } from "../dom.js";
import { notice } from "../notice.js";
import { cardName } from "../table/cards.js";
import { gameOf } from "../table/games.js";
import { money } from "../table/money.js";
import { counted, nameOf, namesOf } from "../table/names.js";

/** Marks the control that takes the keyboard when a turn comes. Never one that spends money. */
function first(element) {
  element.dataset.first = "";
  return element;
}

function risk(view, count) {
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
  if (view.phase !== "lobby")
    return button(`Pay ${money(view.options.re_ante, view.currency)}`, () => move("ante"), "primary");
  return button(
    view.ante ? `Sit down for ${money(view.ante, view.currency)}` : "Sit down",
    () => move("ante"),
    "primary",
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
const CONTROLS = {
  resume: (action, view, move) => button("I'm back", () => move("resume"), "primary"),
  ante,
  start: (action, view, move) => button("Start the game", () => move("start"), "primary"),
  bots,
  cut,
  roll: (action, view, move) => first(button("Roll the die", () => move("roll"), "primary")),
  draw,
  "play-club": (action, view, move) => button("Play the Club", () => move("play-club")),
  "buy-back": (action, view, move) =>
    button(`Buy back for ${money(view.options.buy_back, view.currency)}`, () => move("buy-back"), "primary"),
  vote: ({ suspect }, view, move) =>
    suspect.one_of.map((id) => button(`Vote for ${nameOf(view, id)}`, () => move("vote", { suspect: id }), "primary")),
  pass: (action, view, move) => button(view.phase === "re_ante" ? "Fold" : "Pass", () => move("pass")),
  rematch: (action, view, move) =>
    button(view.rematch ? "Go to the rematch" : "Rematch", () => move("rematch"), "primary"),
};

const ADVICE = {
  turn: (view) => gameOf(view).hint(view),
  re_ante: () => "Those who do not pay are out, unless nobody pays.",
  buy_back: () => "If the Ace comes on the next turn, those who paid are back in.",
  vote: () => "Votes stay secret until the last murder. The player with more votes loses.",
};
const QUESTIONS = {
  turn: "Your turn",
  re_ante: "Stay in?",
  buy_back: "Buy a way back?",
  vote: "Who will be the last suspect?",
};

export const isAsked = (view) => view.waiting_for.includes(view.you?.id) && view.actions.length > 0;
export const dockActions = (view) => view.actions.filter((action) => action.name in CONTROLS);

export function prompt(view) {
  const me = view.players.find((player) => player.id === view.you?.id);
  if (view.status === "open") return me ? "You have a seat" : "This table is open";
  if (view.status === "cancelled") return "Cancelled: all stakes go back";
  if (view.status === "finished") return view.winners.includes(me?.id) ? "You win" : "The game is over";
  if (isAsked(view)) return QUESTIONS[view.phase] ?? QUESTIONS.turn;
  if (view.turning || !view.waiting_for.length || view.waiting_for.includes(me?.id)) return "Watch the cards…";
  return `${me?.status === "out" ? "You are out. " : ""}Waiting for ${namesOf(view, view.waiting_for)}`;
}

function standing(view) {
  const me = view.players.find((player) => player.id === view.you?.id);
  if (view.status !== "playing") return null;
  if (!me) return "You are watching.";
  if (me.away) return "You are away, so the table plays your turns.";
  if (view.you.vote) return `Your secret vote is for ${nameOf(view, view.you.vote)}.`;
  return me.status === "judge" && "You are a judge, with a vote when two are left.";
}

async function copyInvite(link) {
  // Browsers withhold the clipboard from pages served over plain HTTP.
  await (navigator.clipboard?.writeText(link) ?? Promise.reject()).then(
    () => notice("The link is copied."),
    () => window.prompt("Copy this link:", link),
  );
}

export function controls(view, { move, link }) {
  const offered = new Map(view.actions.map((action) => [action.name, action]));
  const fixedDraw = view.turn.roll && offered.has("draw") && `${risk(view, view.turn.roll)}.`;
  const advice = isAsked(view) ? [fixedDraw, ADVICE[view.phase]?.(view)].filter(Boolean).join(" ") : standing(view);
  return [
    advice && html("p", {}, advice),
    Object.entries(CONTROLS).map(([name, control]) => offered.has(name) && control(offered.get(name), view, move)),
    view.status === "open" && button("Copy invite link", () => copyInvite(link)),
    view.phase === "over" && html("a", { class: "button", href: "#" }, "All tables"),
  ]
    .flat(2)
    .filter(Boolean);
}
