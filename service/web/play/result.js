// After the game: who gained what, and the browser's own check of the proof.

import { gamePath } from "../client/api.js";
import { checkProof } from "../client/proof.js";
import { button, html, put } from "../dom.js";
import { money } from "../table/money.js";
import { counted, nameOf } from "../table/names.js";
import { knownAtSeating } from "./seat.js";

export function results(view) {
  const gains = view.results
    .map(({ player, won, staked }) => ({ player, gain: won - staked }))
    .sort((a, b) => b.gain - a.gain);
  const row = ({ player, gain }) =>
    html(
      "li",
      {},
      html("bdi", {}, nameOf(view, player)),
      html("b", { class: gain > 0 ? "good" : "dim" }, gain > 0 && "+", money(gain, view.currency)),
    );
  const rake = view.rake > 0 && ` The house kept ${money(view.rake, view.currency)}.`;
  return [
    html("h3", {}, "Result"),
    html("ol", { class: "results" }, gains.map(row)),
    html("small", {}, view.settled ? "Everyone has been paid." : "Paying out…", rake),
  ];
}

function save(proof) {
  const href = URL.createObjectURL(new Blob([JSON.stringify(proof)], { type: "application/json" }));
  html("a", { href, download: `proof-${proof.game_id}.json` }).click();
  URL.revokeObjectURL(href);
}

function verdict({ flaw, shuffles, rolls, cards }) {
  if (flaw) return html("p", { class: "verdict bad" }, `The proof fails. ${flaw}`);
  const checked = [counted(shuffles, "shuffle"), rolls && counted(rolls, "roll"), counted(cards, "card")].filter(
    Boolean,
  );
  return [
    html("p", { class: "verdict good" }, "✓ The cards were fixed before play"),
    html("small", {}, `This browser checked the commitment, ${new Intl.ListFormat("en-GB").format(checked)}.`),
  ];
}

function workings(proof, { commitment, clientSeed }) {
  const facts = { Commitment: commitment, "Server seed": proof.server_seed, "Your seed": clientSeed };
  const limit =
    clientSeed && proof.client_seeds?.at(-1) === clientSeed
      ? "Yours was the last seed, so the house could not have chosen the cards."
      : "The house could not have chosen the cards, provided that the last seat was not its own, as a bot's is.";
  return html(
    "details",
    {},
    html("summary", {}, "Show the workings"),
    html(
      "dl",
      {},
      Object.entries(facts).map(
        ([name, value]) => value && [html("dt", {}, name), html("dd", {}, html("code", {}, value))],
      ),
    ),
    html("p", { class: "dim" }, limit),
    button("Save the proof", () => save(proof), "quiet"),
  );
}

export async function showProof(panel, api, { view, invite, commitment, seen }) {
  const show = (...parts) => put(panel, html("h3", {}, "Fair play"), parts);
  show(html("p", { class: "dim" }, "Checking the cards…"));
  try {
    const proof = await api.get(`${gamePath(view.id)}/proof`, { invite });
    const known = { gameId: view.id, commitment, seen, ...knownAtSeating(view) };
    show(verdict(checkProof(proof, known)), workings(proof, known));
  } catch (problem) {
    const again = () => showProof(panel, api, { view, invite, commitment, seen });
    show(html("p", { class: "bad" }, `Not checked. ${problem.message}`), button("Try again", again));
  }
}
