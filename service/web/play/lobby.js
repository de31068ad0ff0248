// The lobby: a form for a new table, beside the tables that there are.

import { sleep } from "../client/api.js";
import { html, refresh } from "../dom.js";
import { gameOf } from "../table/games.js";
import { money } from "../table/money.js";
import { newTableForm } from "./new-table.js";

const REFRESH_MS = 10_000;
const LISTED = 12;
const STATUS = { open: "Open", playing: "In play", finished: "Finished", cancelled: "Cancelled" };

function tableLink(view) {
  const ante = view.ante ? `ante ${money(view.ante, view.currency)}` : "for fun";
  const link = html(
    "a",
    { href: `#${new URLSearchParams({ game: view.id })}` },
    html("b", {}, gameOf(view).name),
    html("span", { class: `status ${view.status}` }, STATUS[view.status] ?? view.status),
    html("small", {}, `${view.players.length} of ${view.max_players} seats, ${ante}`),
    html(
      "small",
      {},
      view.players
        .slice(0, 4)
        .map((player) => player.name ?? "?")
        .join(", "),
    ),
  );
  return html("li", {}, link);
}

function tableList(api, { title, query, none }) {
  const list = html("ul", { class: "tables" });
  async function load() {
    const { items } = await api.get("/v1/games", { ...query, limit: LISTED });
    const key = items.map((view) => [view.id, view.status, view.players.length]);
    refresh(list, key, () => (items.length ? items.map(tableLink) : html("li", { class: "dim" }, none)));
  }
  return { load, element: html("section", { class: "panel", "aria-label": title }, html("h3", {}, title), list) };
}

export async function lobbyPage(api, { player, signal }) {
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
      if (!document.hidden) await load().catch(() => {});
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
