"""Matches every stake and payout between the logs and the ledger, while play goes on.

The ledger is always written before the log. So the logs are read first: whatever they hold must be in the ledger
that is read afterwards, and what the ledger holds besides gets a second look.
"""

from collections import Counter
from typing import Any

from events import due
from events.audit.expected import Expected
from events.audit.logs import MALFORMED, read_history
from events.audit.owed import ids_owed
from events.audit.report import KINDS, Discrepancy, Report
from events.audit.takings import Takings, takings_of, well_formed
from events.audit.wallets import WalletCheck, has_expired
from events.house import House
from events.inventory import Inventory, empty_inventory
from events.journal import KEY as JOURNAL
from events.progress import Progress, counted, quietly
from events.shelf import Shelf
from spadille.accounts.movements import Movement
from spadille.accounts.wallet import LEDGER
from spadille.rules import State
from spadille.rules.verify import Unsound
from spadille.times import SECOND_MS, now_ms

# The cashier's request is over by then, one way or the other.
CASHIER_MS = 30 * SECOND_MS


def reconcile(house: House, progress: Progress = quietly) -> dict[str, Any]:
    with empty_inventory() as inventory:
        return _Reconciliation(house, inventory, progress).run().shown()


class _Reconciliation:
    def __init__(self, house: House, inventory: Inventory, progress: Progress) -> None:
        self._house = house
        self._inventory = inventory
        self._progress = progress
        self._shelf = Shelf(house.store)
        self._expected = Expected(inventory.scratch)
        self._report = Report(now_ms())
        self._flag = self._report.discrepancies.add

    def run(self) -> Report:
        report, progress = self._report, self._progress
        if self._shelf.restore_is_unfinished():
            self._flag(Discrepancy("restore_unfinished", KINDS["restore_unfinished"]))
        for game_id, taken in counted(self._shelf.archived(), progress, "Noting archived games"):
            report.checked["archived_games"] += self._expected.expect_archived(game_id, taken)
        self._inventory.take(self._house.store, progress)
        for game_id in self._inventory.each("game", progress, "Reading logs"):
            self._read_game(game_id)
        for player in self._inventory.names("wallet"):
            check = WalletCheck(self._house, self._expected, report, player)
            check.run(lambda: progress("Reading ledgers", report.checked["transactions"], None))
        for movement in counted(self._expected.never_entered(), progress, "Matching"):
            self._missing_from_ledger(movement)
        for game_id, amount in self._expected.archived_that_differ():
            self._flag(Discrepancy("archive_differs", KINDS["archive_differs"], game_id, amount=amount))
        for partition in self._house.store.keys.partitions:
            self._read_cashiers_rows(partition)
        return report

    def _read_game(self, game_id: str) -> None:
        try:
            if not (history := read_history(self._house.log, game_id)):
                return
            self._report.checked["archived_games"] -= self._expected.forget_archived(game_id)
            if self._shelf.is_imported(game_id):
                self._report.checked["imported_games"] += 1
                return
            state, takings = history.state, takings_of(history)
            unaccounted = takings.unaccounted
            self._require_due(state)
        except MALFORMED as error:
            where = f" at {error}" if isinstance(error, Unsound) else ""
            self._flag(Discrepancy("unreadable", f"This game's log is damaged{where}.", game_id))
            return
        self._report.checked["games"] += 1
        if unaccounted:
            kind = "game_does_not_add_up"
            self._flag(Discrepancy(kind, KINDS[kind], game_id, amount=unaccounted, currency=str(state.table.currency)))
        self._count(state, takings)

    def _count(self, state: State, takings: Takings) -> None:
        sums = Counter(stakes=takings.held, owed=takings.owed, rake=takings.rake, resolved=takings.total_resolved)
        currency = str(state.table.currency)
        if state.table.wallet != LEDGER:
            self._report.checked["outside_games"] += 1
            self._report.outside[currency].update(sums, staked=takings.total("debit"), paid=takings.total("credit"))
            return
        # The house backs its bots.
        self._report.ledger[currency].update(sums, grants=takings.bots_staked, forfeits=takings.bots_won)
        for movements, resolved in ((takings.transfers, False), (takings.resolved, True)):
            for movement in movements:
                self._inventory.add("wallet", movement.player or "")
                if not self._expected.expect(movement, resolved=resolved):
                    self._flag(Discrepancy.about("transaction_repeated", movement))

    def _require_due(self, state: State) -> None:
        store = self._house.store
        for owed_id, work in ids_owed(state).items():
            if store.call("ZSCORE", due.key_of(store, work), work.member) is not None:
                continue
            # Unless it has been paid since the log was read.
            latest = read_history(self._house.log, state.id)
            if latest and owed_id in ids_owed(latest.state):
                debt = state.debts.get(owed_id)
                player, amount = (debt.player, debt.amount) if debt else (None, None)
                what = state.id, player, owed_id, amount, state.table.currency
                self._flag(Discrepancy("debt_not_due", KINDS["debt_not_due"], *what))

    def _missing_from_ledger(self, movement: Movement) -> None:
        staked = movement.type == "debit"
        if has_expired(self._house, movement.player or ""):
            # Their chips came from the house, and went back to it.
            self._report.ledger[movement.currency]["grants" if staked else "forfeits"] += movement.amount
        else:
            self._flag(Discrepancy.about("stake_not_in_ledger" if staked else "payout_not_in_ledger", movement))

    def _read_cashiers_rows(self, partition: int) -> None:
        store = self._house.store
        key = store.keys.in_partition(partition, JOURNAL)
        # A row with no game ends in null.
        rows = store.redis.zscan_iter(key, match="*,null\\]", count=1000)
        for stored, _ in counted(rows, self._progress, "Reading the journal"):
            try:
                row = Movement.decode(stored)
                if not (well_formed(row) and row.player) or row.at > self._report.at - CASHIER_MS:
                    continue
            except MALFORMED:
                continue
            entered = self._expected.was_entered(row.player, row.transaction_id)
            if not (entered or has_expired(self._house, row.player)):
                self._report.unconfirmed.add(Discrepancy.about("unconfirmed", row, f"It is a {row.type}."))
