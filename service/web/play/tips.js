// Explains a role or a power the first time that it matters in a game.

import { button, html, put } from "../dom.js";

const HELD = {
  AH: "A held Ace of Hearts saves its holder from the Ace of Spades once.",
  AC: "A held Ace of Clubs can be played to turn one card. If that is the Ace of Spades, its player wins.",
};

const stillIn = (view) => view.players.filter((player) => player.status === "in").length;
const yonacsEnd = (view) =>
  view.variant === "yonac" &&
  stillIn(view) <= view.options.threshold &&
  "The next player to go out ends the game. The survivor with the most cards wins.";

const TIPS = {
  game_started: (data, view) => yonacsEnd(view),
  player_eliminated: (data, view) => yonacsEnd(view),
  murder_committed: ({ cop }) =>
    cop
      ? "The cop's last card was the Ace of Clubs. So the suspect is out too, and the victim is a judge, who votes when two are left."
      : "The suspect is the player just before the victim. They stay in unless a cop shows the Ace of Clubs.",
  turn_started: ({ phase }) =>
    phase === "vote" &&
    "The judges guess who will be the last suspect. Whichever of the last two gets more votes loses.",
  joker_kept: () => "A Joker is kept until it saves its holder from the Ace of Spades, once.",
  dare_taken: () => "A big enough draw is a dare, and wins that player's ante back from the pot.",
  final_turns_started: (data, { options }) =>
    options.buy_back
      ? "If the Ace comes now, those who bought back return. If nobody paid, its latest victim returns free."
      : "If the Ace comes now, its latest victim returns free and play goes on.",
  ace_held: ({ card }) => HELD[card],
  draw_owed: () => "The Ace of Diamonds makes its drawer draw again in the same turn.",
  ace_taken: () => "A Joker takes an Ace that another player holds. They get the Joker instead.",
  cards_returned: ({ cards }) =>
    !cards.includes("AS") && "Aces that are drawn together with a Joker go back into the deck.",
};

export function createTips() {
  const element = html("div", { class: "tip", role: "status" });
  const told = new Set();
  let unread = [];

  function show(tips) {
    unread = tips;
    put(element, tips.length > 0 && [html("p", {}, tips[0]), button("Got it", () => show(unread.slice(1)), "quiet")]);
  }

  /** The newest comes first, as it is about what is on the felt. Any that it covers wait their turn. */
  function hear(event, view) {
    const tip = TIPS[event.type]?.(event.data, view);
    if (view.phase === "over") return show([]);
    if (!tip || told.has(tip)) return;
    told.add(tip);
    show([tip, ...unread]);
  }

  return { element, hear, clear: () => show([]) };
}
