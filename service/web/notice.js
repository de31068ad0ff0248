// The one place where a page tells its user that something was refused, or done.

import { button, html, put } from "./dom.js";

const SHOWN_MS = 6000;
let timer;

export const clearNotice = () => document.getElementById("notice")?.replaceChildren();

/** Good news goes by itself. A refusal stays until its reader moves on. */
export function notice(text, kind = "good") {
  const box = document.getElementById("notice");
  put(box, html("div", { class: `notice ${kind}` }, html("span", {}, text), button("Close", clearNotice, "quiet")));
  clearTimeout(timer);
  if (kind === "good") timer = setTimeout(clearNotice, SHOWN_MS);
}

/** One handler serves every button and form. `word(problem)` gives the text for a refusal of the API. */
export function noticeFailures(word = (problem) => problem.message) {
  addEventListener("unhandledrejection", (event) => {
    const refused = event.reason?.name === "Problem";
    notice(refused ? word(event.reason) : "Something went wrong on this page. Reload it to go on.", "bad");
    if (refused) event.preventDefault();
  });
  const movesOn = ({ type, target }) => type !== "click" || target.closest("a, button");
  for (const kind of ["click", "submit", "input", "popstate"]) {
    addEventListener(kind, (event) => movesOn(event) && clearNotice(), { capture: true });
  }
}
