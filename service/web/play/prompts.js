// The dock's words: what is being asked of the viewer, or else what is going on.

import { html, list } from "../dom.js";
import { gameOf } from "../table/games.js";
import { nameOf, namesOf, seatOfViewer } from "../table/names.js";
import { costs, shortKey } from "../table/terms.js";
import { isAsked, risk } from "./controls.js";
import { ending } from "./result.js";

const QUESTIONS = {
  turn: "Your turn",
  re_ante: "Stay in?",
  buy_back: "Buy a way back?",
  vote: "Who will be the last suspect?",
};

function freeReturn(view, events) {
  const victim = events.findLast(({ type, data }) => type === "player_eliminated" && data.cause === "ace")?.data.player;
  return `If nobody pays, ${victim === view.you.id ? "you return" : `${nameOf(view, victim)} returns`} free, as its latest victim.`;
}

const ADVICE = {
  turn: (view) => [view.turn.roll && `${risk(view, view.turn.roll)}.`, gameOf(view).hint(view)],
  re_ante: () => "Someone went out. Those who do not pay are out too, unless nobody pays.",
  buy_back: (view, events) => [
    "If the Ace comes on the next turn, those who paid are back in.",
    freeReturn(view, events),
  ],
  vote: () => "You are a judge. Votes stay secret until the last murder, and the player with more votes loses.",
};

const paragraph = (...sentences) => {
  const text = sentences.flat().filter(Boolean).join(" ");
  return text && html("p", {}, text);
};

function hosting(view) {
  const { host, min_players: fewest } = view;
  const timed = `, or with ${fewest} or more when the clock runs out`;
  const full = `It starts by itself once every seat is taken${view.start_on_expiry ? timed : ""}.`;
  if (!host) return `${full} If it does not start, every ante goes back.`;
  if (host === view.you?.id) return `You are the host. ${full}`;
  if (view.players.some((player) => player.id === host))
    return `${nameOf(view, host)} is the host, and can start the game early.`;
  return host === "platform" ? full : `The host has not sat down yet. ${full}`;
}

function beforePlay(view, variant) {
  if (seatOfViewer(view)) return { heading: "You have a seat", body: paragraph(hosting(view)) };
  const witnessed = view.witness && `Witness ${shortKey(view.witness.key)} helps to deal each card. See How to play.`;
  const terms = list([...costs(view, variant), witnessed].filter(Boolean), { class: "points" });
  const body = [paragraph(variant.summary), terms, paragraph(hosting(view))];
  return { heading: `Join this game of ${gameOf(view).name}?`, body };
}

function awaitingWitness(view, events) {
  const { player } = events.findLast((event) => event.type === "chance_called").data;
  const whose = player === view.you?.id ? "Your" : `${nameOf(view, player)}'s`;
  const body = paragraph(
    player ? `${whose} move stands, and is made when the witness answers.` : "The game starts when the witness answers.",
    "No clock runs meanwhile. After 15 minutes with no answer the game is cancelled, and stakes go back.",
  );
  return { heading: "Waiting for the witness", body };
}

function standing(view, me) {
  if (!me) return "You are watching.";
  if (view.you.vote) return `Your secret vote is for ${nameOf(view, view.you.vote)}.`;
  return me.status === "judge" && "You are a judge, with a vote when two are left.";
}

function goingOn(view, me) {
  if (view.status === "playing" && !(view.phase in QUESTIONS)) return "The table is getting ready…";
  if (view.turning || !view.waiting_for.length || view.waiting_for.includes(me?.id)) return "Watch the cards…";
  return `${me && me.status !== "in" ? "You are out. " : ""}Waiting for ${namesOf(view, view.waiting_for)}`;
}

/** `{heading, body}`. What the viewer must do comes from the `live` view; all else from the `shown`, to spoil nothing. */
export function prompt({ live, shown, scene, events, variant }) {
  if (live.held) {
    const body = paragraph(
      "The staff are checking its money. No clock runs, and nothing is taken or paid, until they have finished.",
    );
    return { heading: "This game is on hold", body };
  }
  if (live.phase === "witness") return awaitingWitness(live, events);
  if (live.status === "open") return beforePlay(live, variant);
  if (shown.phase === "over") return ending(shown, events);
  if (live.status === "playing" && seatOfViewer(live)?.away) {
    return { heading: "You are away", body: paragraph("The table plays your turns until you are back.") };
  }
  const me = seatOfViewer(shown);
  const aside = seatOfViewer(live)?.status === "in" && gameOf(live).aside(live, scene);
  if (!isAsked(live)) return { heading: goingOn(shown, me), body: paragraph(standing(shown, me), aside) };
  return {
    heading: QUESTIONS[live.phase] ?? QUESTIONS.turn,
    body: paragraph(aside, ADVICE[live.phase]?.(live, events)),
  };
}
