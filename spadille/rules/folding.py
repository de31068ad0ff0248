"""State is only ever a fold of the log."""

from collections.abc import Iterable

from spadille.rules.engine.reducers import apply
from spadille.rules.engine.state import State, Table
from spadille.rules.model import DEFAULT_WALLET, RULES_VERSION, Body, Event, UnknownRules
from spadille.rules.variants import VARIANTS


def fold(state: State | None, events: Iterable[Event]) -> State:
    """The state after these events. The one passed in is left as it was; with None, the log must start at its top."""
    rest = iter(events)
    state = _created(next(rest, None)) if state is None else state.copy()
    apply(state, rest)
    return state


def evolve(state: State | None, event: Event) -> State:
    return fold(state, (event,))


def require_known(created: Body) -> None:
    if created["rules_version"] != RULES_VERSION:
        raise UnknownRules("rules_version", created["rules_version"])
    if created["variant"] not in VARIANTS:
        raise UnknownRules("variant", created["variant"])


def _created(event: Event | None) -> State:
    if event is None or event.type != "game_created":
        raise ValueError("a game's log starts with game_created")
    data = event.data
    require_known(data)
    table = Table(
        variant=data["variant"],
        options=data["options"],
        ante=data["ante"],
        currency=data["currency"],
        min_players=data["min_players"],
        max_players=data["max_players"],
        turn_seconds=data["turn_seconds"],
        lobby_seconds=data["lobby_seconds"],
        max_side_bet=data["max_side_bet"],
        private=data["private"],
        reserved=tuple(data["reserved"] or ()),
        invited=tuple(data["invited"]),
        invite=data.get("invite"),
        creator=event.actor,
        created_at=event.at,
        wallet=data.get("wallet", DEFAULT_WALLET),
    )
    return State(
        id=data["game_id"],
        table=table,
        rules=VARIANTS[table.variant],
        commitment=data["commitment"],
        server_seed=data.get("server_seed", ""),
        version=event.version,
        updated_at=event.at,
        deadline=data["deadline"],
        deadline_set_at=event.at,
    )
