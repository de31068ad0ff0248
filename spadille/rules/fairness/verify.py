"""Checks a log by playing it again from its seed: each move goes through `decide`, and must give the same events."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, TypeVar

from spadille.rules.decider import decide
from spadille.rules.engine.reducers import debt_paid
from spadille.rules.engine.state import State
from spadille.rules.folding import fold, require_known
from spadille.rules.model import ADMIN, TABLE, Command, Event, Json, Refusal, UnknownRules
from spadille.rules.opening import create
from spadille.rules.times import parse_time
from spadille.rules.views.visibility import PUBLIC

Value = TypeVar("Value")

# Only some viewers get these, and none of them decides anything.
_ROLE_BOUND = frozenset({"transaction_id", "by", "invite", "wallet"})
_STAND_IN_INVITE = "withheld"

# The move behind each event that can begin one, and the fields of its body.
_MOVES: dict[str, tuple[str, dict[str, type]]] = {
    "game_started": ("start", {}),
    "deadline_extended": ("extend", {}),
    "player_left": ("leave", {}),
    "player_away": ("leave", {}),
    "player_resumed": ("resume", {}),
    "deck_cut": ("cut", {"position": int}),
    "die_rolled": ("roll", {}),
    "player_ready": ("draw", {}),
    "player_passed": ("pass", {}),
    "club_played": ("play-club", {}),
    "buy_back_paid": ("buy-back", {}),
    "vote_cast": ("vote", {"suspect": str}),
    "side_bet_placed": ("side-bets", {"on": str, "amount": int}),
    "side_bets_settled": ("settle", {"pool": int}),
    "rematch_opened": ("rematch", {"game_id": str}),
}
_TYPE_NAMES = {int: "a whole number above 0", str: "a string", bool: "true or false", dict: "an object", list: "a list"}


class Unsound(ValueError):
    """`version` is the first event that is wrong or missing. `reason` never holds a secret, as the game may be live."""

    def __init__(self, version: int, reason: str) -> None:
        super().__init__(version, reason)
        self.version = version
        self.reason = reason

    def __str__(self) -> str:
        return f"event {self.version}: {self.reason}"


def _field(source: object, name: str, kind: type[Value], version: int) -> Value:
    value: Any = source.get(name) if isinstance(source, dict) else None
    if type(value) is not kind or (isinstance(value, int) and kind is int and value < 1):
        raise Unsound(version, f"{name} must be {_TYPE_NAMES[kind]}")
    return value


def _optional_text(data: Json, name: str, version: int) -> str | None:
    return None if data.get(name) is None else _field(data, name, str, version)


def _time(source: object, name: str, version: int) -> int:
    try:
        return parse_time(_field(source, name, str, version))
    except (ValueError, OverflowError):
        raise Unsound(version, f"{name} must be an RFC 3339 time") from None


def read_event(shown: object, place: int | None = None) -> Event:
    """The inverse of `show`. Raises Unsound, naming `place` if given, when the value is not shaped like an event."""
    version = _field(shown, "version", int, place or 1)
    place = place or version
    data = _field(shown, "data", dict, place)
    if "deadline" in data:
        data = {**data, "deadline": _time(data, "deadline", place)}
    return Event(
        version,
        _field(shown, "type", str, place),
        _time(shown, "at", place),
        _field(shown, "actor", str, place),
        _field(shown, "automatic", bool, place),
        data,
    )


def verify_events(events: Iterable[Event]) -> State:
    """The state that a sound log ends in. The game may be live, if the events are stored ones and so have the seed."""
    return _replay(events, None)


def verify_proof(document: object) -> State:
    shown = _field(document, "events", list, 1)
    assert isinstance(document, dict)
    state = _replay(_events_of(document, shown), _field(document, "client_seeds", list, 1))
    if not state.over:
        raise Unsound(state.version + 1, "the proof stops before the game is over")
    last = _field(document, "version", int, 1) if "version" in document else state.version
    if last != state.version:
        raise Unsound(min(last, state.version) + 1, "the proof does not have as many events as its version says")
    if document["client_seeds"] != list(state.client_seeds):
        raise Unsound(1, "the proof's client_seeds are not those of the seats")
    return state


def _events_of(document: Json, shown: list[Any]) -> Iterator[Event]:
    for place, each in enumerate(shown, 1):
        event = read_event(each, place)
        if _field(each, "game_id", str, place) != document.get("game_id"):
            raise Unsound(place, "it belongs to another game")
        if event.version == place == 1:
            for name in ("game_id", "commitment", "server_seed"):
                if _field(document, name, str, 1) != event.data.get(name):
                    raise Unsound(1, f"the proof's {name} is not the one that the game was created with")
        yield event


def _replay(events: Iterable[Event], client_seeds: list[Any] | None) -> State:
    # Read one at a time, so that a fault is never reported ahead of an earlier one.
    log = _in_order(events)
    state: State | None = None
    sat_at: dict[str, int] = {}
    for first in log:
        expected = _decide_again(state, first)
        state = fold(state, expected)
        if first.type == "ante_paid" and "client_seed" in expected[0].data:
            sat_at[expected[0].data["player"]] = first.version
        if client_seeds is not None and state.status != "open":
            _compare_seeds(state, client_seeds, sat_at)
            client_seeds = None
        _compare(first, expected[0])
        for due in expected[1:]:
            found = next(log, None)
            if found is None:
                raise Unsound(due.version, f"the log stops where {due.type} should follow")
            _compare(found, due)
    if state is None:
        raise Unsound(1, "there are no events")
    if state.table.invite == _STAND_IN_INVITE:
        state.table = replace(state.table, invite=None)
    return state


def _in_order(events: Iterable[Event]) -> Iterator[Event]:
    for place, event in enumerate(events, 1):
        if event.version != place:
            fault = "missing or out of order" if event.version > place else "replaced by a repeated or earlier one"
            raise Unsound(place, f"this event is {fault}")
        if event.type not in PUBLIC:
            raise Unsound(place, str(UnknownRules("event type", event.type)))
        yield event


def _compare_seeds(state: State, client_seeds: list[Any], sat_at: dict[str, int]) -> None:
    if len(client_seeds) == len(state.seats):
        for player, ours, theirs in zip(state.seats, state.client_seeds, client_seeds, strict=True):
            if ours != theirs:
                raise Unsound(sat_at[player], "its client_seed is not the one that the proof lists for that seat")


def _decide_again(state: State | None, event: Event) -> list[Event]:
    try:
        expected = _create_again(event) if state is None else decide(state, _command_behind(state, event))
    except Unsound:
        raise
    except UnknownRules as unknown:
        raise Unsound(event.version, str(unknown)) from None
    except Refusal as refusal:
        where = f" ({refusal.pointer})" if refusal.pointer else ""
        raise Unsound(event.version, f"the rules refuse it with {refusal.code}{where}") from None
    except (KeyError, TypeError, ValueError):
        raise Unsound(event.version, "its data is malformed") from None
    if not expected:
        raise Unsound(event.version, "nothing of the kind was due")
    return expected


def _create_again(event: Event) -> list[Event]:
    data = event.data
    if event.type != "game_created":
        raise Unsound(1, "a game starts with game_created")
    require_known(data)
    if "server_seed" not in data:
        raise Unsound(1, "it has no server_seed, which is revealed when the game is over")
    if not all(type(player) is str for name in ("reserved", "invited") for player in data[name] or ()):
        raise Unsound(1, "reserved and invited must list player ids")
    settings = {
        **data,
        "invite": _optional_text(data, "invite", 1) or _STAND_IN_INVITE,
        "wallet": _optional_text(data, "wallet", 1),
    }
    seed = bytes.fromhex(_field(data, "server_seed", str, 1))
    expected = create(_field(data, "game_id", str, 1), settings, event.actor, event.at, seed)
    if expected[0].data["commitment"] != data["commitment"]:
        raise Unsound(1, "the server seed does not match the commitment")
    return expected


def _command_behind(state: State, event: Event) -> Command:
    if event.type == "deadline_extended" and event.actor != ADMIN:
        return Command("tick", TABLE, {"outage_ended_at": event.at + 1}, event.at)
    if event.automatic:
        return Command("tick", TABLE, {}, event.at)
    transaction_id = _optional_text(event.data, "transaction_id", event.version)
    by = _optional_text(event.data, "by", event.version) if event.actor == ADMIN else None
    name, body = _move_behind(state, event)
    return Command(name, event.actor, body, event.at, transaction_id, by)


def _move_behind(state: State, event: Event) -> tuple[str, Json]:
    version, data = event.version, event.data
    if event.type in _MOVES:
        name, fields = _MOVES[event.type]
        return name, {field: _field(data, field, kind, version) for field, kind in fields.items()}
    if event.type == "ante_paid":
        seed = _optional_text(data, "client_seed", version) or ""
        if state.phase == "lobby" and data.get("bot") is True:
            return "bots", {"count": 1, "client_seeds": [seed]}
        return "ante", {"client_seed": seed, "invite": state.table.invite}
    if event.type == "cards_drawn":
        body: Json = {"prefer": data["prefer"]} if "prefer" in data else {}
        if state.rules.move_named["draw"].choices:
            body["count"] = _field(data, "count", int, version)
        return "draw", body
    if event.type == "game_cancelled" and data.get("voided"):
        return "void", {}
    if event.type == "game_cancelled":
        return "cancel", {"reason": _optional_text(data, "reason", version)}
    if event.type == "payout_completed":
        return "record_payout", {"debt": debt_paid(state, data)}
    raise Unsound(version, "no move begins with an event of this type")


def _compare(found: Event, due: Event) -> None:
    if found.type != due.type:
        raise Unsound(due.version, f"the rules give {due.type} here")
    for name in ("at", "actor", "automatic"):
        if getattr(found, name) != getattr(due, name):
            raise Unsound(due.version, f"{due.type} has the wrong value for {name}")
    for name, value in due.data.items():
        if name not in found.data and name in _ROLE_BOUND:
            continue
        if name not in found.data or not _same(found.data[name], value):
            should = f": it should be {value}" if name in ("amount", "pot", "rake") else ""
            raise Unsound(due.version, f"{due.type} has the wrong {name}{should}")
    if not found.data.keys() <= due.data.keys():
        raise Unsound(due.version, f"{due.type} has a field that the rules do not give it")


def _same(found: Any, due: Any) -> bool:
    """Equal as JSON, where true is not 1."""
    if type(found) is not type(due):
        return False
    if isinstance(due, dict):
        return found.keys() == due.keys() and all(_same(found[name], due[name]) for name in due)
    if isinstance(due, list):
        return len(found) == len(due) and all(map(_same, found, due))
    return bool(found == due)
