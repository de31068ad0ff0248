"""Who may see a game, and each field of its events. A field that no declaration names stays hidden."""

from collections.abc import Callable, Hashable

from spadille.rules.cards import ACE
from spadille.rules.declaring import Audience
from spadille.rules.engine.seating import is_invite, needs_invite
from spadille.rules.engine.state import State
from spadille.rules.model import ADMIN, PLATFORM, PLAY_MONEY, PLAYER, Body, Event, Json, Viewer
from spadille.rules.times import rfc3339
from spadille.rules.variants import EVENTS, rules_of


def is_house(viewer: Viewer) -> bool:
    return viewer.role in (PLATFORM, ADMIN)


def is_host(state: State, viewer: Viewer) -> bool:
    return viewer.sees(PLATFORM) or viewer.player == state.table.creator


def _own(data: Body, state: State, viewer: Viewer) -> bool:
    return state.over or data["player"] == viewer.player


def _face_up(data: Body, state: State, viewer: Viewer) -> bool:
    return not rules_of(state).face_down or ACE in data["cards"] or _own(data, state, viewer)


_TESTS: dict[Audience, Callable[[Body, State, Viewer], bool]] = {
    Audience.AFTERWARDS: lambda data, state, viewer: state.over,
    Audience.OWNER: _own,
    Audience.FACE_UP: _face_up,
    Audience.HOST: lambda data, state, viewer: is_host(state, viewer),
    Audience.HOUSE: lambda data, state, viewer: is_house(viewer),
    Audience.ADMIN: lambda data, state, viewer: viewer.sees(ADMIN),
}
_STRANGER = Viewer(PLAYER)
_PUBLIC = {kind: event.PUBLIC for kind, event in EVENTS.items()}
_GUARDED = {
    kind: {name: _TESTS[audience] for name, audience in event.GUARDED.items()}
    for kind, event in EVENTS.items()
    if event.GUARDED
}


def may_see(state: State, viewer: Viewer, invite: str | None = None) -> bool:
    table = state.table
    if is_house(viewer):
        return True
    if viewer.guest and table.currency != PLAY_MONEY:
        return False
    return not needs_invite(table, viewer.actor) or viewer.player in state.sittings or is_invite(table, invite)


def _granted(kind: str, data: Body, state: State, viewer: Viewer) -> tuple[str, ...]:
    if kind not in _GUARDED:
        return ()
    return tuple([name for name, test in _GUARDED[kind].items() if name in data and test(data, state, viewer)])


def shown_data(kind: str, data: Body, state: State, viewer: Viewer) -> Json:
    public, granted = _PUBLIC.get(kind, ()), _granted(kind, data, state, viewer)
    shown = {name: value for name, value in data.items() if name in public or name in granted}
    if "deadline" in shown:
        shown["deadline"] = rfc3339(shown["deadline"])
    return shown


def audience(event: Event, state: State, viewer: Viewer) -> Hashable:
    """Equal for viewers to whom `show` gives the same form of this event."""
    return _granted(event.type, event.data, state, viewer)


def is_public(event: Event, state: State) -> bool:
    """Whether `show` gives every viewer the same form of this event."""
    data, guarded = event.data, _GUARDED.get(event.type)
    return not guarded or all(test(data, state, _STRANGER) for name, test in guarded.items() if name in data)


def show(event: Event, state: State, viewer: Viewer) -> Json:
    """An event as this viewer may see it now. `state` is the game's latest, not the one at that event."""
    return {
        "game_id": state.id,
        "version": event.version,
        "type": event.type,
        "at": rfc3339(event.at),
        "actor": event.actor,
        "automatic": event.automatic,
        "data": shown_data(event.type, event.data, state, viewer),
    }
