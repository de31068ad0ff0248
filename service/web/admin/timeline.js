// A game's events as a list, with a slider to move along them.

import { button, html, put } from "../dom.js";
import { nameOf, namesOf } from "../table/names.js";
import { tell } from "../table/story.js";
import { when } from "./listing.js";

/** For the events that a player's story leaves out. */
function plainly({ type, data }, view) {
  if (type === "turn_started") return `Turn ${data.number}: ${namesOf(view, data.waiting_for)}`;
  return `${data.player ? `${nameOf(view, data.player)}: ` : ""}${type.replaceAll("_", " ")}`;
}

export function createTimeline(events, view, onStep) {
  const slider = html("input", {
    type: "range",
    min: 1,
    max: events.length,
    "aria-label": "Timeline",
    "data-first": true,
  });
  const place = html("output");
  const detail = html("div", { class: "detail" });

  const items = events.map((event) => {
    const told = tell(event, view) ?? { text: plainly(event, view), tone: "minor" };
    const item = html(
      "li",
      { class: told.tone, onclick: () => step(event.version) },
      html("small", {}, event.version),
      told.text,
    );
    if (event.automatic && !item.textContent.endsWith("by the table)")) item.append(" (played by the table)");
    return item;
  });
  const list = html("ol", { class: "events", "aria-label": "Events" }, items);

  function step(wanted) {
    const version = Math.min(Math.max(Math.trunc(wanted) || events.length, 1), events.length);
    const [event, item] = [events[version - 1], items[version - 1]];
    slider.value = version;
    slider.ariaValueText = `Event ${version}: ${item.lastChild.textContent}`;
    put(place, `Event ${version} of ${events.length}`);
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    item.setAttribute("aria-current", "step");
    const hidden =
      item.offsetTop < list.scrollTop || item.offsetTop + item.offsetHeight > list.scrollTop + list.clientHeight;
    if (hidden) list.scrollTop = item.offsetTop - list.clientHeight / 2;
    const fields = Object.entries(event.data).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
    put(
      detail,
      html("small", {}, `${event.type} by ${event.actor}, `, when(event.at)),
      html("pre", { tabindex: 0 }, fields.join("\n")),
    );
    return onStep(version);
  }

  slider.oninput = () => step(slider.valueAsNumber);
  const by = (steps) => () => step(Math.max(1, slider.valueAsNumber + steps));
  return {
    step,
    scrubber: html("div", { class: "panel scrubber" }, button("Back", by(-1)), slider, button("Forward", by(1)), place),
    element: html("section", { class: "panel log" }, html("h3", {}, "Events"), list, detail),
  };
}
