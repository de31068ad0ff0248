// The corner of the page that says who is playing and what they have, and a guest's ways to get more.

import { button, html, openSheet, refresh } from "../dom.js";
import { notice } from "../notice.js";
import { money } from "../table/money.js";

// As POST /v1/top-ups has it.
const RUN_OUT_BELOW = 100;
const moment = new Intl.DateTimeFormat("en-GB", { weekday: "long", hour: "2-digit", minute: "2-digit" });

export function createAccount(api, element, { onStartAfresh }) {
  let player = null;
  let balances = {};
  let [reads, shownRead] = [0, 0];
  const hasRunOut = () => player.guest && balances.CHIP < RUN_OUT_BELOW;

  function startAfresh() {
    if (confirm(`Start afresh? ${player.name}'s chips, seats and history cannot be got back.`)) onStartAfresh();
  }

  function showGuest(reason) {
    openSheet(
      "Your chips",
      reason && html("p", { class: "wary" }, reason),
      html(
        "p",
        {},
        `Chips are play money. When you have fewer than ${RUN_OUT_BELOW}, you can get 1,000 more, once a day.`,
      ),
      html("p", {}, "Or start afresh as a new guest, with 10,000 chips and no history."),
      button("Start afresh", startAfresh),
    );
  }

  async function topUp() {
    const { transaction, next_at: next } = await api.post("/v1/top-ups");
    await reload();
    if (hasRunOut()) showGuest(`You have had today's top-up. The next is on ${moment.format(new Date(next))}.`);
    else notice(`Here are ${money(transaction.amount, transaction.currency)}. Good luck.`);
  }

  function parts() {
    const name = html("bdi", {}, player.name);
    return [
      player.guest ? button(name, () => showGuest(), "quiet") : name,
      Object.entries(balances).map(([currency, amount]) => html("b", {}, money(amount, currency))),
      hasRunOut() && button("Get chips", topUp, "primary"),
    ];
  }

  async function reload() {
    const [read, owner] = [++reads, player];
    // The balance is a courtesy: a platform may keep the money itself, and play goes on without it.
    const wallet = player && (await api.get("/v1/players/me/wallet").catch(() => null));
    if (read < shownRead || owner !== player) return;
    shownRead = read;
    balances = wallet?.balances ?? balances;
    refresh(element, [player, balances], () => player && parts());
  }

  function show(who) {
    if (who?.id !== player?.id) balances = {};
    player = who;
    return reload();
  }

  document.addEventListener("visibilitychange", () => document.hidden || reload());
  return { show, reload };
}
