"""Assassin Ace: Suicide, where a die sets the draw and the last player in may have to earn the pot."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import cache

from spadille.rules import chance
from spadille.rules.engine.moves import CUT, PASS, Bar, Move, make_draw, no_count, pay_when_asked, waited_for
from spadille.rules.engine.options import Option
from spadille.rules.engine.play import Play
from spadille.rules.engine.reducers import Effect, paid_when_asked, without
from spadille.rules.engine.side_bets import SIDE_BET
from spadille.rules.engine.state import State
from spadille.rules.limits import MAX_FINAL_TURNS
from spadille.rules.model import Body, Event
from spadille.rules.variants.suicide import Draw, Suicide, elimination, jokers, pass_left

FACES = tuple(range(1, chance.DIE_SIDES + 1))


def _may_roll(state: State, actor: str) -> Bar | None:
    return waited_for(state, actor) or (("already_rolled", "You have rolled. Now draw.") if state.roll else None)


def _may_draw(state: State, actor: str) -> Bar | None:
    return waited_for(state, actor) or (None if state.roll else ("must_roll", "Roll the die before you draw."))


def _roll(play: Play, player: str, body: Body) -> None:
    play.act("die_rolled", {"player": player, "value": chance.roll(play.key(), play.state.rolls + 1)})


def _buy_back(play: Play, player: str, body: Body) -> None:
    pay_when_asked(play, player, "buy_back_paid", "buy_back")


def _put_out_by_ace(state: State) -> list[str]:
    return [player for player, cause in state.out.items() if cause == "ace"]


def _next_final_turn(play: Play) -> None:
    state = play.state
    if state.table.options["buy_back"]:
        play.wait_for(sorted(_put_out_by_ace(state), key=state.seats.index), "buy_back")
    else:
        play.wait_for(state.still_in)


def final_turn(play: Play, draw: Draw) -> bool:
    state = play.state
    if state.final_turns_left is None:
        return False
    if draw.fatal:
        returning = sorted(state.paid, key=state.seats.index) or _put_out_by_ace(state)[-1:]
        play.emit("final_turns_failed", {"player": draw.player})
        for player in returning:
            play.emit("player_returned", {"player": player})
        play.make_dealer(draw.player)
        state.rules.deal(play)
        return True
    play.emit("final_turn_survived", {"player": draw.player, "turns_left": state.final_turns_left - 1})
    if state.final_turns_left:
        _next_final_turn(play)
    else:
        play.finish(state.still_in)
    return True


def _die_rolled(state: State, event: Event) -> None:
    state.roll = event.data["value"]
    state.rolls += 1
    state.waiting_since = event.at


def _final_turns_counted(state: State, event: Event) -> None:
    state.final_turns_left = event.data.get("turns_left")


def _player_returned(state: State, event: Event) -> None:
    state.out = without(state.out, event.data["player"])
    state.still_in = tuple(player for player in state.seats if player not in state.out)


@cache
def _ace_by_turn(cards: int, rolled: int | None) -> tuple[Fraction, ...]:
    chances = []
    ways, outcomes = [1], 1  # ways[n]: the runs of rolls, out of all outcomes, that have drawn n cards so far
    faces = (rolled,) if rolled else FACES
    while any(ways):
        reached, after = 0, [0] * cards
        for drawn, runs in enumerate(ways):
            for face in faces:
                reached += runs * min(face, cards - drawn)
                if drawn + face < cards:
                    after[drawn + face] += runs
        outcomes *= len(faces)
        chances.append(Fraction(reached, outcomes * cards))
        ways, faces = after, FACES
    return tuple(chances)


class AssassinAce(Suicide):
    id = "assassin_ace"
    name = "Assassin Ace"
    summary = "Suicide with a die: roll, and draw that many cards."
    inventor = "Jason Krueger"
    options = (
        *Suicide.options,
        Option("final_turns", "integer", 0, "Turns that the last player in must survive alone.", most=MAX_FINAL_TURNS),
        Option(
            "buy_back",
            "amount",
            0,
            "What a player who is out pays before a final turn, to come back if it turns the Ace. 0 offers none.",
            needs="final_turns",
        ),
    )
    moves = (
        CUT,
        Move("roll", ("turn",), _roll, guard=_may_roll),
        Move("draw", ("turn",), make_draw, guard=_may_draw, check=no_count),
        Move("buy-back", ("buy_back",), _buy_back),
        PASS,
        SIDE_BET,
    )
    effects: Mapping[str, Effect] = {
        **Suicide.effects,
        "die_rolled": _die_rolled,
        "buy_back_paid": paid_when_asked,
        "final_turns_started": _final_turns_counted,
        "final_turn_survived": _final_turns_counted,
        "final_turns_failed": _final_turns_counted,
        "player_returned": _player_returned,
    }
    steps = (jokers, final_turn, elimination, pass_left)

    def count(self, state: State, body: Body) -> int:
        return min(state.roll or 0, len(state.deck))

    def carry_on(self, play: Play) -> None:
        state = play.state
        turns = state.table.options["final_turns"]
        if turns and len(state.still_in) == 1:
            play.emit("final_turns_started", {"player": state.still_in[0], "turns_left": turns})
            play.shuffle(self.whole_deck(state))
            _next_final_turn(play)
        else:
            super().carry_on(play)

    def close_prompt(self, play: Play) -> None:
        if play.state.phase == "buy_back":
            play.wait_for(play.state.still_in)
        else:
            super().close_prompt(play)

    def draw_counts(self, state: State) -> Iterable[int]:
        return [min(face, len(state.deck)) for face in ((state.roll,) if state.roll else FACES)]

    def ace_by_turn(self, state: State) -> Iterable[Fraction]:
        # Final turns can run out before the Ace comes.
        return _ace_by_turn(len(state.deck), state.roll)[: state.final_turns_left]
