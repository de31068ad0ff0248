// The lobby: a form for a new table, beside the tables that there are.

import { sleep } from "../client/api.js";
import { button, html, refresh } from "../dom.js";
import { gameOf } from "../table/games.js";
import { signedMoney } from "../table/money.js";
import { nameOf } from "../table/names.js";
import { stakes } from "../table/terms.js";
import { addressOf } from "./address.js";
import { newTableForm } from "./new-table.js";
import { gainOf } from "./result.js";

const REFRESH_MS = 10_000;
const PAGE = 12;
const MOST_NAMED = 4;
const STATUS = { open: "Open", playing: "In play", finished: "Finished", cancelled: "Cancelled" };
const dates = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

function standing(view) {
  const gain = gainOf(view, view.you?.id);
  if (view.held) return "On hold";
  if (view.waiting_for.includes(view.you?.id)) return "Your turn";
  if (view.status !== "finished" || gain === null) return STATUS[view.status] ?? view.status;
  const outcome = view.winners.includes(view.you.id) ? "Won" : "Lost";
  return gain ? `${outcome}, ${signedMoney(gain, view.currency)}` : outcome;
}

function tableLink(view) {
  const names = view.players.slice(0, MOST_NAMED).map((player) => nameOf(view, player.id));
  const when = html("time", { datetime: view.created_at }, dates.format(new Date(view.created_at)));
  const link = html(
    "a",
    { href: addressOf(view.id) },
    html("b", {}, gameOf(view).name),
    html("span", { class: `status ${view.status}` }, standing(view)),
    html("small", {}, stakes(view)),
    html("small", {}, when, ` · ${view.players.length} of ${view.max_players} seats`),
    html("small", {}, names.join(", "), view.players.length > MOST_NAMED && "…"),
  );
  return html("li", {}, link);
}

function tableList(api, { title, query, none }) {
  const list = html("ul", { class: "tables" });
  const more = button("Show more", () => load(pages + 1), "quiet");
  let pages = 1;
  let loads = 0;

  async function load(wanted = pages) {
    const turn = ++loads;
    const views = [];
    let cursor;
    pages = wanted;
    for (let read = 0; read < wanted && cursor !== null; read++) {
      const page = await api.get("/v1/games", { ...query, cursor, limit: PAGE });
      views.push(...page.items);
      cursor = page.next_cursor;
    }
    if (turn !== loads) return;
    more.hidden = !cursor;
    const key = views.map((view) => [view.id, standing(view), view.players.map((player) => player.id)]);
    refresh(list, key, () => (views.length ? views.map(tableLink) : html("li", { class: "dim" }, none)));
  }
  return { load, element: html("section", { class: "panel", "aria-label": title }, html("h3", {}, title), list, more) };
}

export async function lobbyPage(api, { player, signal, onRefresh }) {
  const lists = [
    { title: "Open tables", query: { status: "open" }, none: "None yet. Open one, and add bots if you are alone." },
    { title: "Your tables", query: { player: player.id }, none: "You have not played yet." },
    { title: "Watch a game", query: { status: "playing" }, none: "No cards are turning right now." },
  ].map((list) => tableList(api, list));
  const load = () => Promise.all(lists.map((list) => list.load()));
  const [variants] = await Promise.all([api.get("/v1/variants"), load()]);

  (async () => {
    for (await sleep(REFRESH_MS); !signal.aborted; await sleep(REFRESH_MS)) {
      // A failed refresh leaves the last lists standing; the next one tries again.
      if (!document.hidden) await Promise.all([load(), onRefresh()]).catch(() => {});
    }
  })();

  return html(
    "div",
    { class: "lobby" },
    newTableForm(api, variants.items, player),
    html(
      "div",
      { class: "lists" },
      lists.map((list) => list.element),
    ),
  );
}
