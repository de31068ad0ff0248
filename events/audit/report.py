"""What a reconciliation finds."""

from collections import Counter, defaultdict
from typing import Any, NamedTuple

from spadille.accounts.movements import Movement
from spadille.rules import rfc3339

MOST_LISTED = 200

KINDS = {
    "stake_not_in_ledger": "A log has a stake that the player's ledger does not.",
    "stake_not_in_log": "The ledger took a stake that no log has, and that nothing is giving back.",
    "payout_not_in_ledger": "A log records a payout that the player's ledger does not have.",
    "payout_not_in_log": "The ledger made a payout that no log owes or records.",
    "transaction_differs": "The log and the ledger give one transaction different contents.",
    "transaction_repeated": "One transaction was entered twice.",
    "paid_twice": "The ledger paid a debt that an admin marked as paid by other means.",
    "wrong_rollback": "The ledger gave back a stake that is in a log, or that it never took.",
    "balance_differs": "A balance is not the sum of its entries.",
    "game_does_not_add_up": "A game's stakes are not what it holds, owes, paid and raked.",
    "debt_not_due": "Something is owed that no worker will see. Retry it by this id.",
    "archive_differs": "The ledger's entries for an archived game have changed since it was archived.",
    "unreadable": "A log or a ledger is damaged.",
    "restore_unfinished": "The import of a backup was cut off. Run it again.",
    "unconfirmed": "The cashier began this, and the ledger does not have it: it failed, or a failover lost it.",
}
SOURCES = ("deposits", "grants")
USES = ("withdrawals", "forfeits", "balances", "stakes", "owed", "rake", "resolved", "archived", "in_flight")
OUTSIDE = ("staked", "stakes", "owed", "paid", "resolved", "rake")

# By currency, then by name.
Totals = defaultdict[str, Counter[str]]


class Discrepancy(NamedTuple):
    kind: str
    detail: str
    game_id: str | None = None
    player: str | None = None
    transaction_id: str | None = None
    amount: int | None = None
    currency: str | None = None

    @classmethod
    def about(cls, kind: str, movement: Movement, more: str = "") -> "Discrepancy":
        what = movement.game_id, movement.player, movement.transaction_id, movement.amount, movement.currency
        return cls(kind, f"{KINDS[kind]} {more}".strip(), *what)


class Findings:
    """Counts them all, and keeps the first."""

    def __init__(self) -> None:
        self.count = 0
        self.listed: list[Discrepancy] = []

    def add(self, found: Discrepancy) -> None:
        self.count += 1
        if len(self.listed) < MOST_LISTED:
            self.listed.append(found)


class Report:
    def __init__(self, at: int) -> None:
        self.at = at
        self.discrepancies = Findings()
        self.unconfirmed = Findings()
        self.checked: Counter[str] = Counter()
        self.ledger: Totals = defaultdict(Counter)
        self.outside: Totals = defaultdict(Counter)

    def shown(self) -> dict[str, Any]:
        totals = {
            currency: {name: sums[name] for name in (*SOURCES, *USES)}
            | {"difference": sum(sums[name] for name in SOURCES) - sum(sums[name] for name in USES)}
            for currency, sums in sorted(self.ledger.items())
        }
        counts = ("games", "wallets", "transactions", "outside_games", "imported_games", "archived_games")
        return {
            "balanced": not self.discrepancies.count and not any(sums["difference"] for sums in totals.values()),
            "at": rfc3339(self.at),
            "discrepancies": [found._asdict() for found in self.discrepancies.listed],
            "discrepancy_count": self.discrepancies.count,
            "unconfirmed": [found._asdict() for found in self.unconfirmed.listed],
            "unconfirmed_count": self.unconfirmed.count,
            "checked": {name: self.checked[name] for name in counts},
            "totals": totals,
            "outside_totals": {
                currency: {name: sums[name] for name in OUTSIDE} for currency, sums in sorted(self.outside.items())
            },
        }
