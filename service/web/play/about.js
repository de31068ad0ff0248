// The table's name and rules, its invite, and the ways out of it.

import { button, html, list, openSheet } from "../dom.js";
import { notice } from "../notice.js";
import { gameOf } from "../table/games.js";
import { counted } from "../table/names.js";
import { costs, shortKey, stakes } from "../table/terms.js";
import { WHOSE_KEY } from "./fairness.js";
import { houseRules } from "./options.js";
import { howToPlay } from "./rules.js";

const heading = (text) => html("h3", {}, text);
const settings = (view, variant) =>
  [
    `${counted(view.turn_seconds, "second")} a turn`,
    view.private && "Private",
    view.witness && `Witness ${shortKey(view.witness.key)}`,
    gameOf(view).freeDraw && view.max_draw && `At most ${counted(view.max_draw, "card")} a draw`,
    ...houseRules(view, variant),
  ].filter(Boolean);

const aboutWitness = ({ key }) => [
  heading("The witness"),
  html(
    "p",
    {},
    "At this table the next card does not exist until the move is fixed and a witness has added its own part. So not even the house knows it, unless the two work together. This is the witness's key:",
  ),
  html("code", {}, key),
  html("p", {}, WHOSE_KEY),
];

function showRules(view, variant) {
  openSheet(
    `How to play ${gameOf(view).name}`,
    howToPlay(view, variant),
    heading("What it costs"),
    list(costs(view, variant), { class: "points" }),
    heading("Fair play"),
    html(
      "p",
      {},
      "Before anyone sat down, the server locked in a secret number, with the fingerprint below. Each player adds a random number, and together they decide every shuffle. Your browser checks all this when the game ends.",
    ),
    html("code", {}, view.commitment),
    view.witness && aboutWitness(view.witness),
  );
}

async function copyInvite(link) {
  if (!link)
    return notice("This table is private, and this browser does not have its link. Ask whoever opened it.", "bad");
  // Browsers withhold the clipboard from pages served over plain HTTP.
  await (navigator.clipboard?.writeText(link) ?? Promise.reject()).then(
    () => notice("The link is copied."),
    () => window.prompt("Copy this link:", link),
  );
}

/** Above the table. `link` is null where this browser cannot make one that works, and undefined where none is wanted. */
export const titleBar = (view, variant, link) => [
  html("h1", {}, gameOf(view).name),
  button("How to play", () => showRules(view, variant), "quiet"),
  link !== undefined && button("Copy link", () => copyInvite(link), "quiet"),
];

export function about(view, variant, move) {
  const may = (name) => !view.held && view.actions.some((action) => action.name === name);
  const exits = [
    may("leave") && button(view.status === "open" ? "Leave my seat" : "Step away", () => move("leave"), "quiet"),
    may("cancel") && button("Close the table", () => move("cancel"), "quiet"),
  ];
  return [
    heading("This table"),
    html("p", {}, [stakes(view), ...settings(view, variant)].join(" · ")),
    exits.some(Boolean) && html("div", { class: "row" }, exits),
  ];
}
