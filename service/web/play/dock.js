// The dock by the table: what is being asked, the clock, and the viewer's moves.

import { html, refresh } from "../dom.js";
import { CONTROLS, isAsked, offeredControls } from "./controls.js";
import { prompt } from "./prompts.js";
import { oneAtATime } from "./taps.js";

export function createDock({ move, clock, tips, bets, exit }) {
  const heading = html("h2", { tabindex: -1, "aria-live": "polite" });
  const words = html("div", { class: "words" });
  // Each control has a place of its own, so that one can come or go while a finger is on another.
  const places = Object.fromEntries(
    Object.keys(CONTROLS).map((name) => [name, html("div", { class: `control ${name}` })]),
  );
  const wayOut = html("button", { type: "button", onclick: exit.leave, hidden: true }, exit.label);
  const moves = html("div", { class: "moves" }, Object.values(places), wayOut);
  const moveOnce = oneAtATime(moves, move);
  const element = html(
    "section",
    { class: "panel dock", "aria-label": "Your moves" },
    html("div", { class: "prompt" }, heading, clock),
    tips,
    words,
    bets,
    moves,
  );

  function drawControls(live, over) {
    const offered = offeredControls(live, over);
    const redrawn = Object.entries(places).map(([name, place]) => {
      const action = offered.get(name);
      const key = action && [action, name !== "resume" && [live.turn.number, live.turn.roll, live.set, live.rematch]];
      return refresh(place, key ?? null, () => action && CONTROLS[name](action, live, moveOnce));
    });
    return redrawn.includes(true);
  }

  function draw(state) {
    const { live, shown } = state;
    // A frame must not take the keyboard from the page round it.
    const hadKeyboard =
      (window === parent || document.hasFocus()) &&
      ([document.body, heading].includes(document.activeElement) || moves.contains(document.activeElement));
    const { heading: title, body } = prompt(state);
    const parts = [body].flat().filter(Boolean);
    element.classList.toggle("yours", isAsked(live));
    wayOut.hidden = shown.phase !== "over";
    refresh(heading, title, () => title);
    refresh(
      words,
      parts.map((part) => part.textContent),
      () => parts,
    );
    if (drawControls(live, shown.phase === "over") && hadKeyboard && !moves.contains(document.activeElement)) {
      (moves.querySelector("[data-first]") ?? heading).focus({ preventScroll: true });
    }
  }

  return { element, draw };
}
