"""Views with the players' names added."""

from typing import Any

from service.calls import Call
from spadille.rules import State, view


def view_for_caller(call: Call, state: State) -> dict[str, Any]:
    return view(state, call.viewer, call.house.profiles.covering(state.seats))
