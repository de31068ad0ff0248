"""What a game is unless it says otherwise: players go out one by one, and the last one in wins."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import cycle

from spadille.rules.cards import ACE, JOKERS, PACK, Cards
from spadille.rules.engine.moves import Move
from spadille.rules.engine.options import Option
from spadille.rules.engine.play import Play
from spadille.rules.engine.reducers import COMMON_EFFECTS, Effect
from spadille.rules.engine.seating import TABLE_MOVES
from spadille.rules.engine.state import Players, State
from spadille.rules.limits import MAX_PLAYERS
from spadille.rules.model import PHASES, Body


class Variant(ABC):
    id: str
    name: str
    summary: str
    inventor: str
    options: tuple[Option, ...]
    moves: tuple[Move, ...]  # besides those of every table
    effects: Mapping[str, Effect] = COMMON_EFFECTS
    min_players = 2
    max_players = MAX_PLAYERS
    passes = 1  # of each shuffle
    face_down = False  # only its drawer sees a card
    keeps_stashes = False
    sets_records = False  # the size of a draw varies, so a long safe one is a feat

    def __init__(self) -> None:
        moves = (*self.moves, *TABLE_MOVES)
        self.move_named = {move.name: move for move in moves}
        self.moves_in = {phase: [move for move in moves if phase in move.phases] for phase in PHASES}

    @abstractmethod
    def draw(self, play: Play, player: str, body: Body) -> None:
        """Makes a draw that the guards have allowed, and plays on until someone must move or the game ends."""

    def whole_deck(self, state: State) -> Cards:
        held = {joker for jokers in state.jokers.values() for joker in jokers}
        return PACK + tuple(joker for joker in JOKERS[: state.table.options.get("jokers", 0)] if joker not in held)

    def deal(self, play: Play) -> None:
        play.shuffle(self.whole_deck(play.state))
        play.wait_for(self.first_to_play(play.state))

    def first_to_play(self, state: State) -> Players:
        return state.playing_order()[:1]

    def after_going_out(self, play: Play, drawer: str) -> None:
        state = play.state
        play.make_dealer(drawer)
        if state.table.options.get("re_ante") and len(state.still_in) > 1:
            play.wait_for(state.still_in, "re_ante")
        else:
            self.carry_on(play)

    def close_prompt(self, play: Play) -> None:
        """Everyone asked for a re-ante has answered. If nobody paid, nobody folds."""
        state = play.state
        if state.paid:
            for player in state.still_in:
                if player not in state.paid:
                    play.eliminate(player, "folded")
        self.carry_on(play)

    def carry_on(self, play: Play) -> None:
        if len(play.state.still_in) == 1:
            play.finish(play.state.still_in)
        else:
            self.deal(play)

    def dare_cards(self, state: State) -> int | None:
        return None

    # The odds, asked only during a turn. They may use which cards the deck holds, but never their order.

    def fateful_cards(self, state: State) -> int:
        return state.deck.count(ACE)

    def draw_counts(self, state: State) -> Iterable[int]:
        return (1,)

    def draw_chances(self, state: State) -> dict[int, Fraction]:
        cards = self.fateful_cards(state)
        return {count: Fraction(count * cards, len(state.deck)) for count in self.draw_counts(state)}

    def ace_by_turn(self, state: State) -> Iterable[Fraction]:
        """The chance that the Ace comes on this turn, on the next and so on, if all make the smallest move."""
        return [Fraction(1, len(state.deck))] * len(state.deck)

    def coming_order(self, state: State) -> Players:
        others = state.round_from(state.waiting_for[0])[:-1]
        return (state.waiting_for[0], *others)

    def next_ace(self, state: State) -> dict[str, Fraction]:
        chances = dict.fromkeys(self.coming_order(state), Fraction(0))
        for player, chance in zip(cycle(tuple(chances)), self.ace_by_turn(state)):
            chances[player] += chance
        return chances
