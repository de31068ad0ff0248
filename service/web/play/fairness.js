// The browser's own check of a finished game, and what it does and does not show.

import { gamePath } from "../client/api.js";
import { checkProof } from "../client/proof.js";
import { button, html, put, saveJson } from "../dom.js";
import { counted, inWords, nameOf } from "../table/names.js";
import { inPlayersWords } from "./refusals.js";

const FAIR = "✓ The deal checks out";
const PARTLY = "Checked, but the deal rests on trust in the house";

/** The house knows its own secret, so only a last seed that it could not foresee keeps it from choosing the deal. */
function meaning(view, proof, clientSeed) {
  const [lastSeat, lastSeed] = [view.players.at(-1), proof.client_seeds.at(-1)];
  const name = nameOf(view, lastSeat.id);
  if (lastSeat.bot) {
    return [
      "wary",
      PARTLY,
      "A bot sat down last, and bots belong to the house, so the house could have picked the shuffles. To rule that out, add bots first and take the last seat yourself.",
    ];
  }
  if (!lastSeed)
    return [
      "wary",
      PARTLY,
      `${name} sat down last and added no random number, so the house could have known the shuffles in advance.`,
    ];
  if (lastSeed === clientSeed)
    return ["good", FAIR, "Your random number went in last, so nobody could choose the shuffles, not even the house."];
  return [
    "good",
    FAIR,
    `${name}'s random number went in last, so nobody could choose the shuffles, unless ${name} was working with the house.`,
  ];
}

function verdict({ flaw, shuffles, rolls, cards }, view, proof, { clientSeed }) {
  if (flaw) {
    return [
      html("p", { class: "verdict bad" }, `The check fails. ${flaw}`),
      html("p", {}, "Save the proof, and show it to whoever runs this site."),
    ];
  }
  const checked = [counted(shuffles, "shuffle"), rolls && counted(rolls, "roll"), `${counted(cards, "card")} drawn`];
  const [tone, headline, why] = meaning(view, proof, clientSeed);
  return [
    html("p", { class: `verdict ${tone}` }, headline),
    html(
      "p",
      {},
      `Nothing was swapped during play: your browser worked out ${inWords(checked.filter(Boolean))} for itself, and all match.`,
    ),
    html("p", {}, why),
  ];
}

function workings(proof, { commitment, clientSeed }) {
  const facts = {
    "The fingerprint shown before play": commitment,
    "The server's secret": proof.server_seed,
    "Your random number": clientSeed,
  };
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
    html("p", { class: "dim" }, "The check cannot show that nobody at the house looked at the deck."),
    button("Save the proof", () => saveJson(`proof-${proof.game_id}.json`, proof), "quiet"),
  );
}

/** `known` is what this browser knew beforehand, as `checkProof` takes it. */
export async function showFairness(panel, api, { view, invite, known }) {
  const show = (...parts) => put(panel, html("h3", {}, "Fair play"), parts);
  show(html("p", { class: "dim" }, "Checking the cards…"));
  try {
    const proof = await api.get(`${gamePath(view.id)}/proof`, { invite });
    show(verdict(checkProof(proof, known), view, proof, known), workings(proof, known));
  } catch (problem) {
    const again = () => showFairness(panel, api, { view, invite, known });
    show(html("p", { class: "bad" }, `Not checked. ${inPlayersWords(problem)}`), button("Try again", again));
  }
}
