// The page of one game: loads it, follows it, and wires the table, the dock and the side panels together.

import { gamePath } from "../client/api.js";
import { follow, readEvents } from "../client/follow.js";
import { html, refresh } from "../dom.js";
import { gameOf } from "../table/games.js";
import { storyLine } from "../table/story.js";
import { createTable } from "../table/table.js";
import { about } from "./about.js";
import { createBets } from "./bets.js";
import { createClock } from "./clock.js";
import { Director } from "./director.js";
import { createDock } from "./dock.js";
import { results, showProof } from "./result.js";
import { sitDown } from "./seat.js";

const STORY_LINES = 300;
const MONEY_EVENTS = ["ante_paid", "buy_back_paid", "side_bet_placed", "payout_completed"];
const panel = (kind, label) => html("section", { class: `panel ${kind}`, "aria-label": label });

export async function gamePage(api, { gameId, invite, player, signal, onMoney, onRefused }) {
  const [first, variants] = await Promise.all([api.get(gamePath(gameId), { invite }), api.get("/v1/variants")]);
  const events = await readEvents(api, gameId, { invite });
  const variant = variants.items.find((each) => each.id === first.variant);
  const code = first.invite ?? invite;
  const link = `${location.origin}/#${new URLSearchParams({ game: gameId, ...(code && { invite: code }) })}`;

  const table = createTable();
  const clock = createClock(api, { table: table.element, signal, onOverdue: () => reconnect() });
  const bets = createBets(move);
  const dock = createDock({ move, link, clock: clock.element, bets: bets.element });
  const [terms, outcome, proof] = [
    panel("about", "This table"),
    panel("outcome", "Result"),
    panel("proof", "Fair play"),
  ];
  const story = html("ol", { class: "story", tabindex: 0, "aria-label": "The story so far", "aria-live": "polite" });
  const offline = html("p", { class: "offline", role: "status", hidden: true }, "Connection lost. Reconnecting…");
  const chronicle = html("section", { class: "panel story-panel" }, html("h3", {}, "The story so far"), story);
  const room = html(
    "div",
    { class: "room", "data-game": gameId },
    offline,
    html("div", { class: "stage" }, table.element, dock.element),
    html("aside", { class: "side" }, terms, outcome, proof, chronicle),
  );

  async function move(name, body = {}) {
    const { view } = director;
    if (name === "rematch" && view.rematch) return location.assign(`#game=${view.rematch}`);
    // Naming the turn keeps a late click from landing on the next one.
    const inTurn = view.status === "playing" && !["side-bets", "leave", "resume"].includes(name);
    const answer = await (name === "ante" && view.status === "open"
      ? sitDown(api, view, invite)
      : api.post(`${gamePath(gameId)}/${name}`, inTurn ? { ...body, turn: view.turn.number } : body));
    if (name === "rematch") return location.assign(`#game=${answer.game.rematch}`);
    await director.receive(answer.events, answer.game);
  }

  function onFrame(view, scene) {
    table.draw(view, scene);
    dock.draw(view);
    clock.draw(view);
  }

  function tellEvent(event, view) {
    const line = storyLine(event, view);
    if (line) story.prepend(line);
    story.children[STORY_LINES]?.remove();
  }

  function onEvent(event, view) {
    tellEvent(event, view);
    if (MONEY_EVENTS.includes(event.type) && event.data.player === player.id) onMoney();
  }

  function onView(view, scene) {
    onFrame(view, scene);
    bets.draw(view);
    room.dataset.version = view.version;
    const exits = view.actions.filter((action) => ["leave", "cancel"].includes(action.name));
    refresh(terms, [view.status, exits], () => about(view, variant, move));
    refresh(outcome, [view.results, view.settled], () => view.results.length > 0 && results(view));
    document.title = `${view.waiting_for.includes(player.id) ? "Your turn · " : ""}${gameOf(view).name} · Spadille`;
    if (view.status === "finished" && !proof.hasChildNodes()) {
      showProof(proof, api, { view, invite, commitment: first.commitment, seen: events });
    }
  }

  const director = new Director(api, { view: first, events, invite, signal, onFrame, onEvent, onView, onRefused });
  for (const event of events.slice(0, first.version).slice(-3 * STORY_LINES)) tellEvent(event, first);
  onView(first, director.scene);
  director.receive();
  const reconnect = follow(api, gameId, {
    after: events.length,
    invite,
    signal,
    onEvent: (event) => director.receive([event]),
    onLive: (live) => (offline.hidden = live),
    onRefused,
  });

  return room;
}
