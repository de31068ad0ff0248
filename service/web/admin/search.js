// Finds games: by a game's id, a player's id or the platform's own id for a player. With no search, the newest.

import { gamePath } from "../client/api.js";
import { field, form, html, select } from "../dom.js";
import { gameOf } from "../table/games.js";
import { money } from "../table/money.js";
import { namesOf } from "../table/names.js";
import { code, link, pagedListing, when } from "./listing.js";

const STATUSES = ["open", "playing", "finished", "cancelled"];

function orNothing(problem) {
  if (![404, 422].includes(problem.status)) throw problem;
}

async function findPlayer(api, text) {
  const known = await api.get("/v1/players", { external_id: text }).catch(orNothing);
  return known?.items[0] ?? api.get(`/v1/players/${encodeURIComponent(text)}`).catch(orNothing);
}

async function aboutPlayer(api, player) {
  const { balances } = await api.get(`/v1/players/${player.id}/wallet`);
  const facts = [
    player.guest ? "guest" : player.external_id,
    player.suspended && "suspended",
    ...Object.entries(balances).map(([currency, amount]) => money(amount, currency)),
  ];
  return html(
    "p",
    { class: "found" },
    html("bdi", {}, player.name ?? "An erased player"),
    " ",
    code(player.id),
    " · ",
    facts.filter(Boolean).join(" · "),
  );
}

function games(api, query) {
  return pagedListing({
    headings: ["Game", "Opened", "Variant", "Players", "Pot", "Status"],
    read: (cursor) => api.get("/v1/games", { ...query, cursor, limit: 25 }),
    cells: (view) => [
      link({ game: view.id }, code(view.id)),
      when(view.created_at),
      gameOf(view).name,
      namesOf(
        view,
        view.players.map((player) => player.id),
      ),
      money(view.pot, view.currency),
      [view.status, view.phase === "over" && !view.settled && html("b", { class: "bad" }, ", money owed")],
    ],
    none: "No games.",
  });
}

async function matches(api, find, status) {
  if (!find) return games(api, { status });
  const player = await findPlayer(api, find);
  if (player) return [await aboutPlayer(api, player), await games(api, { status, player: player.id })];
  // A damaged log answers 500, and its page can still verify it.
  const view = await api
    .get(gamePath(find))
    .catch((problem) => (problem.status === 500 ? { id: find } : orNothing(problem)));
  if (view?.id) return location.replace(`#${new URLSearchParams({ game: view.id })}`);
  return html("p", { class: "bad" }, `No game or player has the id “${find}”.`);
}

export async function searchPage(api, { find = "", status = "" }) {
  const statuses = select({ name: "status" }, [["", "Any"], ...STATUSES.map((each) => [each, each])]);
  statuses.value = status;
  const search = form(
    { class: "search", role: "search" },
    (fields) => location.assign(`#${new URLSearchParams({ ...fields, find: fields.find.trim() })}`),
    field(
      "Game id, player id or external id",
      html("input", { name: "find", value: find, maxlength: 255, "data-first": true }),
    ),
    field("Status", statuses),
    html("button", { class: "primary" }, "Find"),
  );
  return html(
    "div",
    { class: "sheet" },
    html("h1", {}, "Games"),
    search,
    html("section", { class: "panel" }, await matches(api, find, status)),
  );
}
