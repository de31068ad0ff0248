// The browser's own check of a finished game, and what it does and does not show.

import { gamePath } from "../client/api.js";
import { checkProof } from "../client/proof.js";
import { button, html, put, saveJson } from "../dom.js";
import { notice } from "../notice.js";
import { counted, inWords, nameOf } from "../table/names.js";
import { shortKey } from "../table/terms.js";
import { inPlayersWords } from "./refusals.js";

const FAIR = "✓ The deal checks out";
const PARTLY = "Checked, but the deal rests on trust in the house";
export const WHOSE_KEY =
  "A key proves nothing until you know whose it is, as a house can run its own witness. Ask the witness for its key, and compare.";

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

/** The gravest doubt that is left, if any. */
function witnessedMeaning({ answers, calls, signed }, { key }) {
  if (calls > answers) {
    return [
      "bad",
      "The witness answered more often than this game shows",
      `The witness counts ${counted(calls, "call")}, and the game has ${counted(answers, "answer")}. The house may have seen a card and stopped the game. An outage leaves the same mark, so judge by how often it happens.`,
    ];
  }
  if (calls === null) {
    return [
      "wary",
      "Checked so far, but the witness has not closed this game",
      "Closing usually takes a moment, and this page then checks again. Until then nothing shows that the witness's answers were decided before play, or that the house did not look at a card and stop the game.",
    ];
  }
  if (!signed) {
    return [
      "wary",
      "Checked, but not the witness's signatures",
      "Only an up-to-date browser, on an https:// page, can check those. Without them the house could have made up the witness. Save the proof to have it checked elsewhere.",
    ];
  }
  return [
    "good",
    FAIR,
    `Witness ${shortKey(key)} signed the whole game. Nobody could know or choose a card, unless the house and the witness worked together.`,
  ];
}

function verdict({ flaw, shuffles, rolls, cards, witnessed }, view, proof, { clientSeed, witness }) {
  if (flaw) {
    return [
      html("p", { class: "verdict bad" }, `The check fails. ${flaw}`),
      html("p", {}, "Save the proof, and show it to whoever runs this site."),
    ];
  }
  const checked = [counted(shuffles, "shuffle"), rolls && counted(rolls, "roll"), `${counted(cards, "card")} drawn`];
  const [tone, headline, why] = witnessed ? witnessedMeaning(witnessed, witness) : meaning(view, proof, clientSeed);
  const swapped = `Nothing was swapped during play: your browser worked out ${inWords(checked.filter(Boolean))} for itself, and all match.`;
  return [
    html("p", { class: `verdict ${tone}` }, headline),
    html("p", {}, cards + rolls ? swapped : "No card was drawn."),
    html("p", {}, why),
  ];
}

function workings(proof, { commitment, clientSeed, witness }) {
  const facts = {
    "The fingerprint shown before play": commitment,
    "The server's secret": proof.server_seed,
    "Your random number": clientSeed,
    "The witness's key": witness?.key,
    "The witness's fingerprint": witness?.commitment,
  };
  const limit = witness ? WHOSE_KEY : "The check cannot show that nobody at the house looked at the deck.";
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
    button("Save the proof", () => saveJson(`proof-${proof.game_id}.json`, proof), "quiet"),
  );
}

/** Gives an element that fills as the check goes. `known` is what this browser knew beforehand, for `checkProof`. */
export function fairness(api, { view, invite, known }) {
  const element = html("div", { class: "check" });
  const show = (...parts) => put(element, html("h3", {}, "Fair play"), parts);

  async function check() {
    show(html("p", { class: "dim" }, "Checking the cards…"));
    try {
      const proof = await api.get(`${gamePath(view.id)}/proof`, { invite });
      show(verdict(await checkProof(proof, known), view, proof, known), workings(proof, known));
      // On a phone this panel is out of sight.
      if (element.querySelector(".verdict.bad")) notice("This game did not check out. See Fair play.", "bad");
    } catch (problem) {
      show(html("p", { class: "bad" }, `Not checked. ${inPlayersWords(problem)}`), button("Try again", check));
    }
  }
  check();
  return element;
}
