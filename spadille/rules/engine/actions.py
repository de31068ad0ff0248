"""Making a move, and listing the moves that could be made. Both ask the same guards."""

from spadille.rules.engine.moves import Move
from spadille.rules.engine.play import Play
from spadille.rules.engine.state import State
from spadille.rules.model import Body, Json, Refusal


def actions(state: State, actor: str) -> list[Json]:
    return [
        {"name": move.name, **move.choices(state, actor)} if move.choices else {"name": move.name}
        for move in state.rules.moves_in[state.phase]
        if not (move.who(state, actor) or move.guard(state, actor))
    ]


def make_move(play: Play, name: str, actor: str, body: Body) -> None:
    """Makes the move of someone who has been authorized, or raises a Refusal."""
    state = play.state
    move = state.rules.move_named.get(name)
    if move is None:
        raise Refusal("not_in_this_game", f"{state.rules.name} has no move called {name}. See the view's actions.")
    if move.check:
        move.check(state, actor, body)
    _check_timing(state, move, body)
    if bar := move.guard(state, actor):
        raise Refusal(*bar)
    move.make(play, actor, body)


def _check_timing(state: State, move: Move, body: Body) -> None:
    if state.status == "playing":
        for field, now in (("turn", state.turn), ("pool", state.pool)):
            seen = body.get(field)
            if seen is not None and seen != now:
                raise Refusal("stale_turn", f"Play is at {field} {now}, not {seen}. Look at the game again first.")
    if state.phase not in move.phases:
        raise Refusal("wrong_phase", f"The phase is {state.phase}, which has no {move.name}. See the view's actions.")
