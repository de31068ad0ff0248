// How each game looks. An entry states only how it differs from PLAIN, which also draws a game that is not listed.

import { html } from "../dom.js";
import { cardName, drawCard } from "./cards.js";
import { money } from "./money.js";
import { counted, nameOf, seatOfViewer } from "./names.js";

const tag = (text) => html("span", { class: "tag" }, text);
const jokers = ({ jokers: held }) => held > 0 && [drawCard("X1"), held > 1 && tag(`×${held}`)];

/** Yonac's score: held Aces count as well as the stash. */
export const cardsOwned = (player) => player.stash + player.held.length;

const PLAIN = {
  emblem: "AS",
  tagline: "",
  /** The cards that everyone is watching for, and what to call them. */
  fateful: () => ({ cards: ["AS"], name: "the Ace", wins: false }),
  /** The cards on the felt after a draw, given those already there this turn. Those past the Ace are spared. */
  lay: (slots, { cards, count }) => [
    ...slots,
    ...Array.from({ length: count }, (_, i) => (cards[i] ? { card: cards[i] } : { spared: true })),
  ],
  /** What lies in front of a player. */
  holdings: jokers,
  /** Whether the player chooses how many cards to draw. */
  freeDraw: false,
  /** The draw button, where the player chooses no count. */
  drawLabel: () => "Draw a card",
  /** A line of advice for the player on turn. */
  hint: (view) =>
    seatOfViewer(view).jokers > 0 ? "Your Joker will stop the Ace once." : "The Ace of Spades puts you out.",
  /** A line for a player who is still in, whether or not on turn, about the cards on the felt. */
  aside: () => null,
};

const GAMES = {
  suicide: { name: "Suicide", tagline: "Draw as many as you dare", freeDraw: true },

  assassin_ace: {
    name: "Assassin Ace",
    tagline: "The die decides your draw",
    emblem: "6S",
    holdings: (player, view) => [
      jokers(player),
      player.status === "in" && view.final_turns_left > 0 && tag(`${view.final_turns_left} to go`),
    ],
    drawLabel: (view) => `Draw ${counted(Math.min(view.turn.roll, view.cards_left), "card")}`,
  },

  who_dares_wins: {
    name: "Who Dares Wins",
    tagline: "A bold draw wins your ante back",
    emblem: "TD",
    freeDraw: true,
    holdings: (player, view) => [jokers(player), view.dare?.taken_by.includes(player.id) && tag("dared")],
    hint(view) {
      if (!view.ante || view.dare.taken_by.includes(view.you.id) || view.dare.cards > view.cards_left)
        return PLAIN.hint(view);
      const condition = view.options.dare_refund === "always" ? "" : " and survive";
      return `The dare: draw ${view.dare.cards} or more${condition} to get ${money(view.ante, view.currency)} back.`;
    },
  },

  murder: {
    name: "Murder",
    tagline: "A victim, a suspect, a secret vote",
    emblem: "AC",
    lay: (slots, { player, cards }, view) => [{ card: cards?.[0], label: nameOf(view, player) }],
    holdings: (player, view) =>
      player.id === view.you?.id && player.status === "in" && view.you.last_card && drawCard(view.you.last_card),
    hint: () => "Only you will see your card, unless it is the Ace.",
  },

  ace_of_spades: {
    name: "Ace of Spades",
    tagline: "In reverse: find the card and win",
    emblem: "JC",
    fateful: ({ options: { target } }) =>
      target === "joker"
        ? { cards: ["X1", "X2"], name: "a Joker", wins: true }
        : { cards: [target], name: `the ${cardName(target)}`, wins: true },
    drawLabel: () => "Turn a card",
    hint: (view) => `Turn ${gameOf(view).fateful(view).name} to win.`,
  },

  ace_of_death: {
    name: "Ace of Death",
    tagline: "Everyone turns at once",
    emblem: "KS",
    together: true,
    lay(slots, { player, cards }, view, holders) {
      const dealt = slots.length
        ? slots
        : holders.map((holder) => ({ holder, label: nameOf(view, holder), mine: holder === view.you?.id }));
      return dealt.map((slot) => (slot.holder === player ? { ...slot, card: cards[0] } : slot));
    },
    holdings: (player, view) => view.answered.includes(player.id) && tag("ready"),
    drawLabel: () => "Turn my card",
    hint: () => "Nothing shows until everyone is ready.",
    aside(view, { slots }) {
      const dealt = [...view.waiting_for, ...view.answered].includes(view.you.id);
      if (view.phase === "turn" && !dealt)
        return "The deck ran out before you, so you have no card and are safe this round.";
      const card = slots.find((slot) => slot.mine)?.card;
      return card && `Your last card was the ${cardName(card)}.`;
    },
  },

  yonac: {
    name: "Yonac",
    tagline: "Hoard cards; every Ace has a power",
    emblem: "AH",
    freeDraw: true,
    holdings: (player) => [
      player.held.map((card) => drawCard(card)),
      cardsOwned(player) > 0 && tag(counted(cardsOwned(player), "card")),
    ],
    hint(view) {
      if (view.set.length) return "The Ace of Diamonds makes you draw again.";
      const { held } = seatOfViewer(view);
      if (held.includes("AC")) return "Play your Club to turn one card: the Ace of Spades would win you the game.";
      if (held.includes("AH")) return "Your Heart will stop the Ace of Spades once.";
      return "Every card you draw scores, but the Ace of Spades puts you out.";
    },
  },
};

export const gameOf = ({ variant }) => ({ ...PLAIN, name: variant, ...GAMES[variant] });
