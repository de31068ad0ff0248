"""The rules' view, with what only the house knows: the players' names, and the caller's rights."""

from typing import Any

from service.calls import Call
from service.rights import allowed_actions
from spadille.rules import State, view


def view_for_caller(call: Call, state: State) -> dict[str, Any]:
    shown = view(state, call.viewer, call.house.profiles.covering(state.seats))
    if call.viewer.player:
        shown["actions"] = allowed_actions(call, state.table, shown["actions"])
    return shown
