"""The index of tables: one set in each partition, whose members sort by who may list them, status, variant and age."""

import heapq
from collections.abc import Sequence

from events.changes import Change
from spadille.rules import PLAY_MONEY, State
from spadille.storage.store import Store

KEY = "lobby"

EVERY_TABLE = "all"
PUBLIC = "public"
PUBLIC_PLAY_MONEY = "chip"
_ANY_VARIANT = "*"
_LAST = "~"


def changes(before: State | None, after: State) -> list[Change]:
    if before and _indexed_by(before) == _indexed_by(after):
        return []
    had, has = _members(before) if before else set(), _members(after)
    return [Change(KEY, member, 0) for member in has - had] + [Change(KEY, member, None) for member in had - has]


def _indexed_by(state: State) -> tuple[object, ...]:
    return state.status, state.seats, state.debts, state.settled


def _members(state: State) -> set[str]:
    table = state.table
    people = [player for player in state.seats if player not in state.bots]
    scopes = [EVERY_TABLE, *people]
    if not table.private:
        scopes += [PUBLIC, PUBLIC_PLAY_MONEY] if table.currency == PLAY_MONEY else [PUBLIC]
    place = f"{table.created_at:013}{state.id}"
    members = {f"{scope}|{state.status}|{kind}|{place}" for scope in scopes for kind in (table.variant, _ANY_VARIANT)}
    busy = {debt.player for debt in state.debts.values()}.union(() if state.settled else people)
    members |= {f"busy|{player}|{state.id}" for player in busy}
    if state.status == "open":
        members.add(f"host|{table.creator}|{state.id}")
    if state.bots and not state.over:
        members.add(f"bots|{table.creator}|{state.id}")
    return members


class Lobby:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._keys = [store.keys.in_partition(partition, KEY) for partition in store.keys.partitions]

    def page(
        self, scope: str, statuses: Sequence[str], variant: str | None, before: str | None, limit: int
    ) -> tuple[list[str], str | None]:
        """Game ids, newest first, and the `before` of the next page. A scope is one of the above, or a player's id."""
        prefixes = [f"{scope}|{status}|{variant or _ANY_VARIANT}|" for status in statuses]
        # Statuses in the order of a game's life, so that one that moves on meanwhile is not missed.
        found = self._store.batch(
            ("ZREVRANGEBYLEX", key, f"({prefix}{before or _LAST}", f"[{prefix}", "LIMIT", 0, limit + 1)
            for key in self._keys
            for prefix in prefixes
        )
        places = heapq.nlargest(limit + 1, {member.rpartition("|")[2] for members in found for member in members})
        return [place[13:] for place in places[:limit]], places[limit - 1] if len(places) > limit else None

    def is_busy(self, player: str) -> bool:
        """Seated at a table that has not settled, or owed money."""
        return self._count(f"busy|{player}|") > 0

    def count_open_tables(self, creator: str) -> int:
        return self._count(f"host|{creator}|")

    def count_tables_with_bots(self, creator: str) -> int:
        return self._count(f"bots|{creator}|")

    def _count(self, prefix: str) -> int:
        return sum(self._store.batch(("ZLEXCOUNT", key, f"[{prefix}", f"({prefix}{_LAST}") for key in self._keys))
