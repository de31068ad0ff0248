// The players round the table, clockwise, with the viewer nearest.

import { html, refresh } from "../dom.js";
import { gameOf } from "./games.js";
import { nameOf } from "./names.js";

const MOST_IN_A_RING = 10;

/** On a wide table: a place on the rail, as fractions of its width and height. */
function onTheRail(place, count) {
  const [radius, straight] = [0.5, 0.8];
  const bend = Math.PI * radius;
  const half = straight + bend;
  const walked = (straight / 2 + (place / count) * 2 * half) % (2 * half);
  const along = walked % half;
  const angle = Math.max(0, along - straight) / radius;
  const x = straight / 2 - Math.min(along, straight) - radius * Math.sin(angle);
  const side = walked < half ? 1 : -1;
  return { x: 0.5 + (side * x) / (straight + 2 * radius), y: 0.5 + side * radius * Math.cos(angle) };
}

/** On a phone: a near row and a far row, which leaves the whole width to the cards. */
function inTwoRows(place, count) {
  const beside = count <= 4 ? 0 : count <= 8 ? 1 : 2;
  const far = count - 2 * beside - 1;
  const isFar = place > beside && place < count - beside;
  const step = isFar ? place - beside - (far + 1) / 2 : place <= beside ? -place : count - place;
  const offset = step * Math.min(0.33, 1 / (isFar ? far : 2 * beside + 1));
  const inward = offset ** 2 * 0.36;
  return { "narrow-x": 0.5 + offset, "narrow-y": isFar ? inward : 1 - inward };
}

function note(player, view) {
  const who = player.id === view.you?.id ? "you" : player.bot ? "bot" : null;
  const state = view.winners.includes(player.id)
    ? "winner"
    : player.status !== "in"
      ? player.status
      : player.away && "away";
  return [who, state].filter(Boolean).join(" · ") || (view.waiting_for.includes(player.id) ? "to play" : "in");
}

function seat(player, view) {
  const name = nameOf(view, player.id);
  const kinds = [
    player.status,
    view.waiting_for.includes(player.id) && "waited",
    view.winners.includes(player.id) && "winner",
  ];
  const element = html(
    "li",
    { class: ["seat", ...kinds.filter(Boolean)].join(" "), title: name },
    html("span", { class: "avatar", "aria-hidden": "true" }, (name.match(/[\p{L}\p{N}]/u)?.[0] ?? "?").toUpperCase()),
    html("span", { class: "label" }, html("bdi", {}, name), html("small", {}, note(player, view))),
    view.dealer === player.id && html("span", { class: "dealer", role: "img", "aria-label": "Dealer" }, "D"),
    html("span", { class: "holdings" }, gameOf(view).holdings(player, view)),
  );
  element.style.setProperty("--hue", (view.players.indexOf(player) * 137 + 205) % 360);
  return element;
}

const freeSeat = () =>
  html(
    "li",
    { class: "seat free" },
    html("span", { class: "avatar", "aria-hidden": "true" }, "+"),
    html("span", { class: "label" }, html("small", {}, "free seat")),
  );

export const isCrowded = (view) => view.players.length > MOST_IN_A_RING;

function ring(view) {
  const count = view.status === "open" ? Math.min(view.max_players, MOST_IN_A_RING) : view.players.length;
  const mine = Math.max(
    0,
    view.players.findIndex((player) => player.id === view.you?.id),
  );
  return Array.from({ length: count }, (_, index) => {
    const element = view.players[index] ? seat(view.players[index], view) : freeSeat();
    const place = (index - mine + count) % count;
    for (const [axis, value] of Object.entries({ ...onTheRail(place, count), ...inTwoRows(place, count) })) {
      element.style.setProperty(`--${axis}`, value.toFixed(4));
    }
    return element;
  });
}

export function drawSeats(list, view) {
  const key = [
    view.players,
    view.waiting_for,
    view.winners,
    view.dealer,
    view.you,
    view.status,
    view.dare,
    view.final_turns_left,
  ];
  const changed = refresh(list, key, () =>
    isCrowded(view) ? view.players.map((player) => seat(player, view)) : ring(view),
  );
  const active = changed && isCrowded(view) && list.querySelector(".waited, .winner");
  if (active) list.scrollTop = active.offsetTop - list.clientHeight / 3;
}
