"""Suicide, and the engine of its two variations: a draw, then an ordered list of small steps."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from spadille.rules.cards import ACE, Cards, is_joker
from spadille.rules.engine.moves import CUT, DRAW_ANY, PASS, Move, chosen_count
from spadille.rules.engine.options import COMMON_OPTIONS, JOKERS, RE_ANTE, Option
from spadille.rules.engine.play import Play
from spadille.rules.engine.reducers import COMMON_EFFECTS, Effect
from spadille.rules.engine.side_bets import SIDE_BET
from spadille.rules.engine.state import State
from spadille.rules.model import Body, Event
from spadille.rules.variants.base import Variant


class Draw(NamedTuple):
    player: str
    asked: int
    jokers: Cards  # turned in this draw
    ace: bool
    fatal: bool  # the Ace, with no Joker to stop it


# A step returns True if it has settled what happens next, and the later steps are then skipped.
Step = Callable[[Play, Draw], bool]


def jokers(play: Play, draw: Draw) -> bool:
    for joker in draw.jokers:
        play.emit("joker_kept", {"player": draw.player, "card": joker})
    if draw.ace and not draw.fatal:
        oldest = play.state.jokers[draw.player][0]
        play.emit("joker_used", {"player": draw.player, "card": oldest})
        play.shuffle((*play.state.deck, ACE, oldest))
    return False


def elimination(play: Play, draw: Draw) -> bool:
    if draw.fatal:
        play.eliminate(draw.player, "ace")
        play.state.rules.after_going_out(play, draw.player)
    return draw.fatal


def pass_left(play: Play, draw: Draw) -> bool:
    play.pass_left(draw.player)
    return True


def _joker_kept(state: State, event: Event) -> None:
    player = event.data["player"]
    state.jokers = {**state.jokers, player: (*state.jokers.get(player, ()), event.data["card"])}


def _joker_used(state: State, event: Event) -> None:
    player = event.data["player"]
    state.jokers = {**state.jokers, player: state.jokers.get(player, ())[1:]}


class Suicide(Variant):
    id = "suicide"
    name = "Suicide"
    summary = "Draw as many cards as you dare. The Ace of Spades puts you out, and the last player in takes the pot."
    inventor = "Joakim Malmquist"
    options: tuple[Option, ...] = (*COMMON_OPTIONS, RE_ANTE, JOKERS)
    moves: tuple[Move, ...] = (CUT, DRAW_ANY, PASS, SIDE_BET)
    effects: Mapping[str, Effect] = {**COMMON_EFFECTS, "joker_kept": _joker_kept, "joker_used": _joker_used}
    sets_records = True
    steps: tuple[Step, ...] = (jokers, elimination, pass_left)

    def count(self, state: State, body: Body) -> int:
        return chosen_count(state, body)

    def draw(self, play: Play, player: str, body: Body) -> None:
        state = play.state
        count = self.count(state, body)
        cards = state.deck[:count]
        if ace := ACE in cards:
            cards = cards[: cards.index(ACE) + 1]
        turned = tuple(filter(is_joker, cards))
        draw = Draw(player, count, turned, ace, fatal=ace and not turned and not state.jokers.get(player))
        play.draw(player, count, cards)
        for step in self.steps:
            if step(play, draw):
                break

    def draw_counts(self, state: State) -> Iterable[int]:
        return range(1, len(state.deck) + 1)
