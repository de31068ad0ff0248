// The one place where a page tells its user that something was refused, or done.

import { button, html, put } from "./dom.js";

const SHOWN_MS = 8000;
let timer;

export function notice(text, kind = "good") {
  const box = document.getElementById("notice");
  const close = () => put(box);
  put(box, html("div", { class: `notice ${kind}` }, html("span", {}, text), button("Close", close, "quiet")));
  clearTimeout(timer);
  timer = setTimeout(close, SHOWN_MS);
}

// Every refusal of the API says what to do, so one handler serves every button and form.
export function noticeFailures() {
  addEventListener("unhandledrejection", (event) => {
    notice(event.reason.message, "bad");
    if (event.reason.name === "Problem") event.preventDefault();
  });
}
