"""How one append is stored: `[at, [type, actor, automatic, data], ...]`, as JSON.

The actor is 0 where it is the usual one: the event's player, or the table if it has none.
"""

from collections.abc import Sequence

import orjson

from spadille.rules import EVENTS, TABLE, Event

# The commonest events store their values without the names.
COLUMNS = {kind: event.COLUMNS for kind, event in EVENTS.items() if event.COLUMNS}


def encode(events: Sequence[Event]) -> bytes:
    """The events of one command, which share their time."""
    rows: list[object] = [events[0].at]
    for event in events:
        data = event.data
        values = list(data.values()) if COLUMNS.get(event.type) == tuple(data) else data
        actor = 0 if event.actor == data.get("player", TABLE) else event.actor
        rows.append((event.type, actor, int(event.automatic), values))
    return orjson.dumps(rows)


def decode(last_version: int, stored: str | bytes) -> list[Event]:
    at, *rows = orjson.loads(stored)
    events = []
    for version, (kind, actor, automatic, values) in enumerate(rows, last_version - len(rows) + 1):
        data = dict(zip(COLUMNS[kind], values, strict=False)) if type(values) is list else values
        events.append(Event(version, kind, at, actor or data.get("player", TABLE), automatic == 1, data))
    return events
