"""The rules' view, with what only the house knows: the players' names, a hold, and the caller's rights."""

from typing import Any

from events.handlers.commands import Outcome
from service.api.calls import Call
from spadille.rules import ADMIN, State, show, view


def view_for_caller(call: Call, state: State, held: bool | None = None) -> dict[str, Any]:
    """`held` saves asking the store, where the caller knows."""
    shown = view(state, call.viewer, call.container.profiles.covering(state.seats))
    shown["held"] = call.container.holds.is_held(state.id) if held is None else held
    if shown["held"] and call.viewer.role != ADMIN:
        shown["actions"] = []
    elif call.viewer.player:
        shown["actions"] = call.rights.allowed_actions(state.table, shown["actions"])
    return shown


def move_result(call: Call, outcome: Outcome) -> dict[str, Any]:
    events = [show(event, outcome.state, call.viewer) for event in outcome.events]
    return {"events": events, "game": view_for_caller(call, outcome.state, outcome.held)}
