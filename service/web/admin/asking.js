// The question that comes before an act that cannot be undone.

import { button, form, html, openSheet } from "../dom.js";

/** A button that shows `warning` and any `fields`, and hands what was filled in to `act`. */
export function askingButton({ title, warning, fields, act }, kind) {
  function ask() {
    // Closed either way, as a refusal would be hidden behind it.
    const send = (filled) => act(filled).finally(() => dialog.close());
    const confirm = html("button", { class: "primary" }, title);
    const dialog = openSheet(title, form({ class: "prose" }, send, html("p", {}, warning), fields?.(), confirm));
  }
  return button(title, ask, kind);
}
