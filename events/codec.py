"""How one append is stored: `[at, [type, actor, automatic, data], ...]`, as JSON."""

from collections.abc import Sequence

import orjson

from spadille.rules import Event

# The commonest events store their values without the names. Part of the format: never change a row.
COLUMNS = {
    "cards_drawn": ("player", "count", "cards"),
    "deck_cut": ("player", "position"),
    "die_rolled": ("player", "value"),
    "turn_started": ("number", "phase", "waiting_for", "deadline"),
}


def encode(events: Sequence[Event]) -> bytes:
    """The events of one command, which share their time."""
    rows: list[object] = [events[0].at]
    for event in events:
        data = event.data
        values = list(data.values()) if COLUMNS.get(event.type) == tuple(data) else data
        rows.append((event.type, event.actor, int(event.automatic), values))
    return orjson.dumps(rows)


def decode(last_version: int, stored: str | bytes) -> list[Event]:
    at, *rows = orjson.loads(stored)
    events = []
    for version, (kind, actor, automatic, values) in enumerate(rows, last_version - len(rows) + 1):
        data = dict(zip(COLUMNS[kind], values, strict=False)) if type(values) is list else values
        events.append(Event(version, kind, at, actor, automatic == 1, data))
    return events
