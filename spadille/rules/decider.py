"""From a state and a command to events, or a refusal."""

from collections.abc import Callable

from spadille.rules.engine.actions import make_move
from spadille.rules.engine.clock import extend, tick
from spadille.rules.engine.moves import seated
from spadille.rules.engine.play import Play
from spadille.rules.engine.side_bets import settle
from spadille.rules.engine.state import State
from spadille.rules.model import ADMIN, TABLE, Body, Command, Event, Refusal


def _record_payout(play: Play, body: Body) -> None:
    debt = play.state.debts.get(body["debt"])
    if debt is None:
        return
    data = {"player": debt.player, "amount": debt.amount, "reason": debt.reason, "transaction_id": debt.id}
    play.act("payout_completed", {**data, "resolved": True} if play.actor == ADMIN else data)


def _void(play: Play, body: Body) -> None:
    """Closes the books of a game that the wallet went on with, so that no more money moves for it."""
    state = play.state
    for pool in state.closed_pools:
        settle(play, {"pool": pool})
    if not state.over:
        play.act(
            "game_cancelled", {"reason": "voided", "refunds": [], "server_seed": state.server_seed, "voided": True}
        )
    for debt in state.debts:
        _record_payout(play, {"debt": debt})


# The table's own work, and who may ask for it.
_CHORES: dict[str, tuple[Callable[[Play, Body], None], tuple[str, ...]]] = {
    "tick": (tick, (TABLE,)),
    "settle": (settle, (TABLE,)),
    "record_payout": (_record_payout, (TABLE, ADMIN)),
    "extend": (extend, (ADMIN,)),
    "void": (_void, (ADMIN,)),
}


def authorize(state: State, name: str, actor: str) -> None:
    """Raises `forbidden` or `not_seated` if this actor may not send this command, whatever its body."""
    if name in _CHORES:
        if actor not in _CHORES[name][1]:
            raise Refusal(
                "forbidden", "The table does this by itself." if TABLE in _CHORES[name][1] else "Ask an admin."
            )
        return
    move = state.rules.move_named.get(name)
    if bar := (move.who if move else seated)(state, actor):
        raise Refusal(*bar)


def decide(state: State, command: Command) -> list[Event]:
    name, actor = command.name, command.actor
    authorize(state, name, actor)
    play = Play(state, command)
    if name in _CHORES:
        _CHORES[name][0](play, command.body)
    else:
        if actor in state.away and not state.over:
            play.presence = ("player_resumed", actor)
        make_move(play, name, actor, command.body)
    return play.events
