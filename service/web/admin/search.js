// Finds games: by a game's id, a player's id or the platform's own id for a player. With no search, the newest.

import { gamePath } from "../client/api.js";
import { field, form, html, select } from "../dom.js";
import { gamesListing } from "./games.js";
import { panel, sheet } from "./listing.js";
import { playerPanels } from "./player.js";

const STATUSES = ["open", "playing", "finished", "cancelled"];

function orNothing(problem) {
  if (![404, 422].includes(problem.status)) throw problem;
}

async function findPlayer(api, text) {
  const known = await api.get("/v1/players", { external_id: text }).catch(orNothing);
  return known?.items[0] ?? api.get(`/v1/players/${encodeURIComponent(text)}`).catch(orNothing);
}

async function matches(api, { find, status, reload }) {
  if (!find) return panel("Newest games", await gamesListing(api, { status }));
  const player = await findPlayer(api, find);
  if (player) return playerPanels(api, player, { status, reload });
  // A damaged log answers 500, and its page can still verify it.
  const view = await api
    .get(gamePath(find))
    .catch((problem) => (problem.status === 500 ? { id: find } : orNothing(problem)));
  if (view?.id) return location.replace(`#${new URLSearchParams({ game: view.id })}`);
  return html("p", { class: "bad" }, `No game or player has the id “${find}”.`);
}

export async function searchPage(api, { find = "", status = "", reload }) {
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
  return sheet("Games", null, search, await matches(api, { find, status, reload }));
}
