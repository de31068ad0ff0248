// The way in: finds out who is playing, and shows the page that the address names.
// The address is /#game=ID&invite=CODE. Browsers send no fragment to a server, so it stays out of logs.

import { Api } from "../client/api.js";
import { resumeSession } from "../client/session.js";
import { button, html, put } from "../dom.js";
import { notice, noticeFailures } from "../notice.js";
import { money } from "../table/money.js";
import { gamePage } from "./game.js";
import { lobbyPage } from "./lobby.js";
import { welcomePage } from "./welcome.js";

const api = new Api();
let player = null;
let visit = new AbortController();
let walletReads = 0;

async function showWallet() {
  const read = ++walletReads;
  // The balance is a courtesy: a platform may keep the money itself, and play goes on without it.
  const { balances } = await api.get("/v1/players/me/wallet").catch(() => ({ balances: {} }));
  if (read !== walletReads) return;
  const amounts = Object.entries(balances).map(([currency, amount]) => html("b", {}, money(amount, currency)));
  put(document.getElementById("who"), player && [html("bdi", {}, player.name), amounts]);
}

async function choosePage(signal) {
  if (!player || new URLSearchParams(location.hash.slice(1)).has("token")) player = await resumeSession(api);
  const place = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  if (!player) return welcomePage(api, { invited: Boolean(place.game), onReady: route });
  showWallet();
  if (!place.game) return lobbyPage(api, { player, signal });
  return gamePage(api, { gameId: place.game, invite: place.invite, player, signal, onMoney: showWallet, onRefused });
}

function troublePage(problem) {
  const missing = problem.status === 404;
  return html(
    "div",
    { class: "message" },
    html("h1", {}, missing ? "No such table" : "The table is out of reach"),
    html("p", { class: "dim" }, missing ? "Check the link. A private table needs its whole invite." : problem.message),
    html("div", { class: "row" }, button("Try again", route, "primary"), html("a", { href: "#" }, "All tables")),
  );
}

function pageFor(problem) {
  if (problem.name !== "Problem") throw problem;
  if (problem.status !== 401) return troublePage(problem);
  player = api.token = null;
  put(document.getElementById("who"));
  notice("Your sign-in is no longer valid. Come in again.", "bad");
  return welcomePage(api, { onReady: route });
}

function show(page) {
  put(document.getElementById("page"), page);
  scrollTo(0, 0);
  page.querySelector("[data-first]")?.focus({ preventScroll: true });
}

function onRefused(problem) {
  visit.abort();
  show(pageFor(problem));
}

async function route() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  document.title = "Spadille";
  const page = await choosePage(signal).catch(pageFor);
  if (!signal.aborted) show(page);
}

noticeFailures();
addEventListener("hashchange", route);
route();
