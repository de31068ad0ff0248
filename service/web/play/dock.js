// The dock under the table: what is being asked, the clock, and the viewer's moves.

import { html, refresh } from "../dom.js";
import { controls, dockActions, isAsked, prompt } from "./controls.js";

export function createDock({ move, link, clock, bets }) {
  const heading = html("h2", { tabindex: -1, "aria-live": "polite" });
  const moves = html("div", { class: "moves" });
  const element = html(
    "section",
    { class: "panel dock", "aria-label": "Your moves" },
    html("div", { class: "prompt" }, heading, clock),
    moves,
    bets,
  );

  // The second half of a double click could land on a button that has only just appeared, and spend money.
  moves.addEventListener(
    "click",
    (event) => {
      if (event.detail < 2 || !event.target.closest("button")) return;
      event.preventDefault();
      event.stopPropagation();
    },
    { capture: true },
  );

  /** One move at a time. New controls are free at once. */
  async function moveOnce(name, body) {
    if (moves.ariaBusy === "true") return;
    moves.ariaBusy = "true";
    try {
      await move(name, body);
    } finally {
      moves.ariaBusy = "false";
    }
  }

  function draw(view) {
    const asked = isAsked(view);
    const hasKeyboard =
      [document.body, heading].includes(document.activeElement) || moves.contains(document.activeElement);
    const me = view.players.find((player) => player.id === view.you?.id);
    element.classList.toggle("yours", asked);
    refresh(heading, prompt(view), () => prompt(view));
    const key = [
      dockActions(view),
      view.status,
      asked && view.turn,
      view.set,
      view.rematch,
      view.you?.vote,
      me?.status,
    ];
    if (!refresh(moves, key, () => controls(view, { move: moveOnce, link }))) return;
    moves.ariaBusy = "false";
    if (hasKeyboard) (moves.querySelector("[data-first]") ?? heading).focus({ preventScroll: true });
  }

  return { element, draw };
}
