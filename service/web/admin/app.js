// The console's way in: asks for an admin key, and shows the page that the address names.
// The key is kept by this tab only, and is never part of an address.

import { Api } from "../client/api.js";
import { tabStore } from "../client/storage.js";
import { button, closeSheets, field, form, html, put } from "../dom.js";
import { notice, noticeFailures } from "../notice.js";
import { loadCurrencies } from "../table/money.js";
import { debtsPage } from "./debts.js";
import { holdsPage } from "./holds.js";
import { reconciliationPage } from "./reconciliation.js";
import { replayPage } from "./replay.js";
import { searchPage } from "./search.js";

const KEY = "spadille.admin-key";
const PAGES = {
  games: { label: "Games", build: (api, place) => (place.game ? replayPage(api, place) : searchPage(api, place)) },
  debts: { label: "Debts", build: debtsPage },
  holds: { label: "Holds", build: holdsPage },
  reconciliation: { label: "Reconciliation", build: reconciliationPage },
};
const api = new Api(tabStore.getItem(KEY));
let visits = 0;

async function signIn({ key }) {
  try {
    await new Api(key.trim()).get("/v1/admin/obligations", { limit: 1 });
  } catch (problem) {
    if (![401, 403].includes(problem.status)) throw problem;
    return notice("That is not an admin key of this server.", "bad");
  }
  api.token = key.trim();
  tabStore.setItem(KEY, api.token);
  await route();
}

function signOut() {
  api.token = null;
  tabStore.removeItem(KEY);
  return route();
}

function signInPage() {
  const attributes = { type: "password", name: "key", required: true, pattern: String.raw`\s*[!-~]+\s*` };
  const input = html("input", { ...attributes, autocomplete: "off", "data-first": true });
  const hint = "One of SPADILLE_ADMIN_KEYS. If spadille serve made it, it is in keys.env in the data folder.";
  const door = form({}, signIn, field("Admin key", input, hint), html("button", { class: "primary" }, "Sign in"));
  return html("div", { class: "message" }, html("h1", {}, "The console"), door);
}

function troublePage(problem) {
  if (problem.name !== "Problem") throw problem;
  if (problem.status === 401) signOut();
  return html("div", { class: "message" }, html("p", { class: "bad" }, problem.message), button("Try again", route));
}

async function route() {
  const visit = ++visits;
  const place = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const current = Object.hasOwn(PAGES, place.page) ? place.page : "games";
  const tab = ([name, { label }]) =>
    html("a", { href: `#page=${name}`, "aria-current": name === current && "page" }, label);
  put(
    document.getElementById("nav"),
    api.token && [Object.entries(PAGES).map(tab), button("Sign out", signOut, "quiet")],
  );

  const page = api.token
    ? await loadCurrencies(api)
        .then(() => PAGES[current].build(api, { ...place, reload: route }))
        .catch(troublePage)
    : signInPage();
  if (visit !== visits) return;
  closeSheets();
  put(document.getElementById("page"), page);
  page.dispatchEvent(new Event("shown"));
  page.querySelector("[data-first]")?.focus({ preventScroll: true });
}

noticeFailures();
addEventListener("hashchange", route);
route();
