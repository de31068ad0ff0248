// Checks a finished game's proof without trusting the server: the commitment, the seeds, and every use of chance.

import { Chance, PACK } from "./chance.js";
import { fromHex, sha256, toHex } from "./sha256.js";

const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

class Flaw extends Error {}

function insist(holds, flaw) {
  if (!holds) throw new Flaw(flaw);
}

/** The proof must tell the game that this page watched. It may only add the secrets. */
function checkAgainstSeen(proof, seen) {
  const end = seen.findIndex((event) => ["game_finished", "game_cancelled"].includes(event.type));
  for (const event of seen.slice(0, end + 1)) {
    const told = proof.events[event.version - 1];
    const agrees =
      told?.type === event.type && Object.keys(event.data).every((key) => same(event.data[key], told.data[key]));
    insist(agrees, `Event ${event.version} is not the one that this page saw.`);
  }
}

function checkSeeds(proof, mine) {
  const antes = proof.events.filter((event) => event.type === "ante_paid" && event.data.reason === "ante");
  const sent = new Map(antes.map(({ data }) => [data.player, data.client_seed]));
  const seats = proof.events.find((event) => event.type === "game_started")?.data.players;
  insist(
    !seats ||
      same(
        seats.map((player) => sent.get(player)),
        proof.client_seeds,
      ),
    "The players' seeds were changed.",
  );
  insist(!mine || antes.some(({ data }) => data.client_seed === mine), "The seed that this browser sent is missing.");
}

function checkChance(proof) {
  const chance = new Chance(proof.server_seed, proof.game_id, proof.client_seeds);
  let deck = PACK;
  let cards = 0;
  const take = (taken) => {
    cards += taken.length;
    return same(deck.splice(0, taken.length), taken);
  };
  const CHECKS = {
    game_started: ({ players, dealer }) =>
      dealer === players[proof.events[0].data.options.dealer ?? chance.dealer(players.length)],
    deck_shuffled({ order, passes }) {
      const keepsEveryCard = deck.every((card) => order.includes(card));
      deck = chance.shuffle(order, passes);
      return keepsEveryCard && passes === (proof.events[0].data.variant === "murder" ? 7 : 1) && same(deck, order);
    },
    deck_cut: ({ position }) => (deck = [...deck.slice(position), ...deck.slice(0, position)]),
    die_rolled: ({ value }) => value === chance.roll(),
    cards_drawn: (data) => take(data.cards),
    murder_committed: ({ from_deck, card }) => !from_deck || take([card]),
  };
  for (const { type, data, version } of proof.events) {
    insist(
      CHECKS[type]?.(data) ?? true,
      `Event ${version} (${type.replaceAll("_", " ")}) does not follow from the seeds.`,
    );
  }
  return { shuffles: chance.shuffles, rolls: chance.rolls, cards };
}

/**
 * `{shuffles, rolls, cards}` counts what was checked; `{flaw}` says what failed.
 * The second argument is what the page knew beforehand: the commitment, the events, and its own seed if it sent one.
 */
export function checkProof(proof, { gameId, commitment, seen = [], clientSeed }) {
  try {
    insist(proof.game_id === gameId, "The proof is of another game.");
    insist(toHex(sha256(fromHex(proof.server_seed))) === commitment, "The seed does not match the commitment.");
    checkSeeds(proof, clientSeed);
    const counts = checkChance(proof);
    checkAgainstSeen(proof, seen);
    return counts;
  } catch (error) {
    return { flaw: error instanceof Flaw ? error.message : "The proof is incomplete." };
  }
}
