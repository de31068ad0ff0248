"""The shape of a move, and the moves of a turn that several games share."""

from collections.abc import Callable
from dataclasses import dataclass

from spadille.rules.engine.play import Play
from spadille.rules.engine.state import State
from spadille.rules.model import HOUSE, PROMPTS, Body, Json, Refusal, invalid

# An error code and what to do about it. Cheaper than a Refusal, as every view asks every guard.
Bar = tuple[str, str]
Guard = Callable[[State, str], Bar | None]

PLAYERS_ONLY: Bar = ("forbidden", "Only a player can make this move. Send it with a player's token.")


def seated(state: State, actor: str) -> Bar | None:
    if actor in HOUSE:
        return PLAYERS_ONLY
    if actor not in state.seats:
        return "not_seated", "You have no seat at this table. Pay the ante while it is open to take one."
    return None


def waited_for(state: State, actor: str) -> Bar | None:
    if actor in state.waiting_for:
        return None
    if actor in state.answered:
        return "not_your_turn", "You have already answered. Wait for the others."
    return "not_your_turn", "The table is not waiting for you. Move when waiting_for has your id."


def always(state: State, actor: str) -> Bar | None:
    return None


@dataclass(frozen=True, slots=True)
class Move:
    """`who`, `phases` and `guard` need no body, so the same three decide a command and list a view's actions."""

    name: str
    phases: tuple[str, ...]
    make: Callable[[Play, str, Body], None]
    who: Guard = seated
    guard: Guard = waited_for
    choices: Callable[[State, str], Json] | None = None  # the range of each field that the mover picks
    check: Callable[[State, str, Body], None] | None = None  # refuses a body that is wrong whatever the phase


def _may_cut(state: State, actor: str) -> Bar | None:
    if bar := waited_for(state, actor):
        return bar
    if state.cut:
        return "already_cut", "The deck can be cut once a turn. Go on with your turn."
    if len(state.deck) < 2:
        return "not_enough_cards", "One card cannot be cut. Go on with your turn."
    return None


def _cut(play: Play, player: str, body: Body) -> None:
    most = len(play.state.deck) - 1
    if body["position"] > most:
        raise Refusal("not_enough_cards", f"{most + 1} cards are left. Cut at a position from 1 to {most}.")
    play.act("deck_cut", {"player": player, "position": body["position"]})


def make_draw(play: Play, player: str, body: Body) -> None:
    play.state.rules.draw(play, player, body)


def count_choices(state: State, actor: str) -> Json:
    return {"count": {"min": 1, "max": len(state.deck)}}


def chosen_count(state: State, body: Body) -> int:
    count: int = body.get("count", 1)
    if count > len(state.deck):
        raise Refusal("not_enough_cards", f"Draw at most what is left of the deck: {len(state.deck)}.")
    return count


def _no_preference(state: State, actor: str, body: Body) -> None:
    if "prefer" in body:
        raise invalid(f"Nobody holds Aces in {state.rules.name}. Leave prefer out.", "prefer")


def no_count(state: State, actor: str, body: Body) -> None:
    if "count" in body:
        raise invalid(f"You do not choose how many cards to draw in {state.rules.name}. Leave count out.", "count")
    _no_preference(state, actor, body)


def close_if_answered(play: Play) -> None:
    if not play.state.waiting_for:
        play.state.rules.close_prompt(play)


def _pass(play: Play, player: str, body: Body) -> None:
    play.act("player_passed", {"player": player})
    close_if_answered(play)


def pay_when_asked(play: Play, player: str, kind: str, reason: str) -> None:
    """Pays a re-ante or a buy-back, each of which costs what the option of its name says."""
    amount = play.state.table.options[reason]
    play.stake(kind, {"player": player, "amount": amount, "reason": reason, "bot": player in play.state.bots})
    close_if_answered(play)


CUT = Move(
    "cut",
    ("turn",),
    _cut,
    guard=_may_cut,
    choices=lambda state, _: {"position": {"min": 1, "max": len(state.deck) - 1}},
)
DRAW_ANY = Move("draw", ("turn",), make_draw, choices=count_choices, check=_no_preference)
DRAW_ONE = Move("draw", ("turn",), make_draw, check=no_count)
PASS = Move("pass", PROMPTS, _pass)
