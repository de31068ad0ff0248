// The game's chance, worked out again from its seeds: the first dealer, each shuffle and each roll.

import { fromHex, hmac } from "./sha256.js";

export const PACK = [..."CDHS"].flatMap((suit) => [..."A23456789TJQK"].map((rank) => rank + suit));
export const JOKERS = [..."12345678"].map((number) => `X${number}`);
const CANONICAL = [...PACK, ...JOKERS];

function* words(key, label) {
  for (let block = 0; ; block++) {
    const bytes = new DataView(hmac(key, `${label}:${block}`).buffer);
    for (let at = 0; at < 32; at += 4) yield bytes.getUint32(at);
  }
}

function below(run, n) {
  for (;;) {
    const word = run.next().value;
    if (word < 2 ** 32 - (2 ** 32 % n)) return word % n;
  }
}

export class Chance {
  shuffles = 0;
  rolls = 0;

  constructor(key) {
    this.key = key;
  }

  static ofGame({ server_seed: serverSeed, game_id: gameId, client_seeds: clientSeeds }) {
    return new Chance(hmac(fromHex(serverSeed), `${gameId}|${clientSeeds.join(",")}`));
  }

  /** At a witnessed table: the chance of one call, given the witness's share. */
  during(number, share) {
    return new Chance(hmac(this.key, `call:${number}|${share}`));
  }

  dealer(seats) {
    return below(words(this.key, "dealer:1"), seats);
  }

  roll() {
    return below(words(this.key, `roll:${++this.rolls}`), 6) + 1;
  }

  /** The next shuffle of these cards, top card first. */
  shuffle(cards, passes) {
    const run = words(this.key, `shuffle:${++this.shuffles}`);
    const deck = CANONICAL.filter((card) => cards.includes(card));
    for (let pass = 0; pass < passes; pass++) {
      for (let i = deck.length - 1; i > 0; i--) {
        const j = below(run, i + 1);
        [deck[i], deck[j]] = [deck[j], deck[i]];
      }
    }
    return deck;
  }
}
