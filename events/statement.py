"""Every movement of money in a span of time, newest first, merged from the partitions' journals."""

import heapq
from collections.abc import Iterator
from typing import NamedTuple

from events import journal
from events.games import Game
from events.house import House
from spadille.accounts.movements import Movement
from spadille.ids import partition_of
from spadille.storage.store import Store, Word

# A page draws on every partition, so each is first asked for only a little.
FIRST_ROWS = 32
MORE_ROWS = 256
_LATEST_MS = 10**13 - 1


class Span(NamedTuple):
    """The rows from `least` up to but not including `beyond`. Encoded rows sort by time, so both are text."""

    least: str
    beyond: str

    @classmethod
    def between(cls, start: int | None, end: int | None, before_row: str | None = None) -> "Span":
        beyond = _mark(_LATEST_MS if end is None else end)
        return cls(_mark(start or 0), min(beyond, before_row or beyond))


def of_all(house: House, span: Span) -> Iterator[Movement]:
    store = house.store
    keys = [store.keys.in_partition(each, journal.KEY) for each in store.keys.partitions]
    starts = store.batch(_read(key, span, FIRST_ROWS) for key in keys)
    partitions = [_rows(store, key, span, start) for key, start in zip(keys, starts, strict=True)]
    for row in map(Movement.decode, heapq.merge(*partitions, reverse=True)):
        if row.game_id is not None or house.cashier.stands(row):
            yield row


def of_game(house: House, game: Game, span: Span) -> Iterator[Movement]:
    state = game.state
    rows = [row.encode() for row in journal.movements(state, house.log.events(state.id, until=state.version))]
    # Each member is the game's id and then a row, which starts with a bracket.
    key = house.store.keys.in_partition(partition_of(state.id), "rollbacks")
    undone = house.store.call("ZRANGE", key, f"[{state.id}{span.least}", f"({state.id}{span.beyond}", "BYLEX")
    rows += [member.removeprefix(state.id) for member in undone]
    return (Movement.decode(row) for row in sorted(rows, reverse=True) if span.least <= row < span.beyond)


def _rows(store: Store, key: str, span: Span, rows: list[str]) -> Iterator[str]:
    yield from rows
    asked = FIRST_ROWS
    while len(rows) == asked:
        asked = MORE_ROWS
        rows = store.call(*_read(key, span._replace(beyond=rows[-1]), asked))
        yield from rows


def _read(key: str, span: Span, most: int) -> tuple[Word, ...]:
    return "ZRANGE", key, f"({span.beyond}", f"[{span.least}", "BYLEX", "REV", "LIMIT", 0, most


def _mark(moment: int) -> str:
    """Sorts just before the rows of that millisecond."""
    return f"[{min(max(moment, 0), _LATEST_MS):013}"
