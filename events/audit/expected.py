"""What the logs say that the ledger should hold, kept in a scratch database while the ledger is read."""

import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

from spadille.accounts.movements import Movement


class Expectation(NamedTuple):
    movement: Movement
    resolved: bool


class Expected:
    def __init__(self, scratch: sqlite3.Connection) -> None:
        self._run = scratch.execute
        self._run("CREATE TABLE logged (player, id, movement, resolved, PRIMARY KEY (player, id)) WITHOUT ROWID")
        self._run("CREATE TABLE entered (player, id, PRIMARY KEY (player, id)) WITHOUT ROWID")
        self._run("CREATE TABLE archived (game PRIMARY KEY, unmatched) WITHOUT ROWID")

    def expect(self, movement: Movement, *, resolved: bool) -> bool:
        """False if a log had this transaction already."""
        row = movement.player, movement.transaction_id, movement.encode(), resolved
        return self._run("INSERT OR IGNORE INTO logged VALUES (?, ?, ?, ?)", row).rowcount == 1

    def find(self, player: str, transaction_id: str) -> Expectation | None:
        query = "SELECT movement, resolved FROM logged WHERE player = ? AND id = ?"
        row = self._run(query, (player, transaction_id)).fetchone()
        return Expectation(Movement.decode(row[0]), bool(row[1])) if row else None

    def enter(self, player: str, transaction_id: str) -> bool:
        """Note an entry of the ledger. False if the ledger had it already."""
        return self._run("INSERT OR IGNORE INTO entered VALUES (?, ?)", (player, transaction_id)).rowcount == 1

    def was_entered(self, player: str, transaction_id: str) -> bool:
        return bool(self._run("SELECT 1 FROM entered WHERE player = ? AND id = ?", (player, transaction_id)).fetchone())

    def forget_entries(self, player: str) -> None:
        self._run("DELETE FROM entered WHERE player = ?", (player,))

    def never_entered(self) -> Iterator[Movement]:
        query = "SELECT movement FROM logged LEFT JOIN entered e USING (player, id) WHERE e.id IS NULL AND NOT resolved"
        return (Movement.decode(movement) for (movement,) in self._run(query))

    def expect_archived(self, game_id: str, taken: int) -> bool:
        return self._run("INSERT OR IGNORE INTO archived VALUES (?, ?)", (game_id, taken)).rowcount == 1

    def forget_archived(self, game_id: str) -> bool:
        return self._run("DELETE FROM archived WHERE game = ?", (game_id,)).rowcount == 1

    def enter_archived(self, game_id: str, change: int) -> bool:
        """False if the game is not among the archived."""
        return (
            self._run("UPDATE archived SET unmatched = unmatched + ? WHERE game = ?", (change, game_id)).rowcount == 1
        )

    def archived_that_differ(self) -> Iterator[tuple[str, int]]:
        return self._run("SELECT game, unmatched FROM archived WHERE unmatched != 0")
