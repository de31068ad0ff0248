"""What the house owes, under ids that start with the game's.

`GAME:41:0` is a payout, `GAME:pool:2` a pool of side bets to share out, and `GAME:rollback:ID` a stake to give back.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from events.admin.repair.acts import acts_on
from events.bootstrap import Container
from events.payments.intents import SWEEP_AFTER_MS, Intent
from events.payments.resolutions import VOID_MARK, rollback_id
from events.scheduling import due
from events.scheduling.due import Work
from events.store.unreadable import MALFORMED
from spadille.ids import partition_of
from spadille.rules import State, rfc3339, typed
from spadille.rules.events import PayoutCompleted, SideBetsClosed
from spadille.times import now_ms

KINDS = ("payout", "side_bets", "rollback")
STATUSES = ("owed", "paid", "resolved")


class Obligation(NamedTuple):
    id: str
    kind: str
    status: str
    game_id: str
    player: str | None
    amount: int
    currency: str
    reason: str
    wallet: str
    since: int
    resolved_by: str | None = None

    @property
    def work(self) -> Work:
        partition, subject = partition_of(self.game_id), self.id.rpartition(":")[2]
        if self.kind == "side_bets":
            return Work(due.MONEY, partition, f"pool:{self.game_id}:{subject}")
        if self.kind == "rollback":
            return Work(due.rollback_lane(self.wallet), partition, f"intent:{subject}")
        return Work(due.money_lane(self.wallet), partition, f"debt:{self.id}")

    @property
    def transaction_id(self) -> str | None:
        """What the wallet is sent."""
        return {"payout": self.id, "rollback": f"{self.debit_id}:rollback"}.get(self.kind)

    @property
    def debit_id(self) -> str | None:
        return self.id.partition(":rollback:")[2] or None


class Obligations:
    def __init__(self, container: Container) -> None:
        self._container = container
        self._store = container.store

    def page(self, after: str, limit: int) -> tuple[list[Obligation], str | None]:
        """What is owed, in the order of the ids, and the `after` of the next page."""
        ids = list(islice(self._ids(after), limit + 1))
        found = []
        for obligation_id in ids[:limit]:
            # One damaged log must not hide what the others owe. The reconciliation names it.
            with suppress(*MALFORMED):
                if (obligation := self.find(obligation_id)) and obligation.status == "owed":
                    found.append(obligation)
        return found, ids[limit - 1] if len(ids) > limit else None

    def find(self, obligation_id: str) -> Obligation | None:
        """Whether it is still owed or not."""
        game_id, _, rest = obligation_id.partition(":")
        kind, _, subject = rest.partition(":")
        game = self._container.games.find(game_id)
        if game is None:
            return None
        if kind == "rollback":
            return self._rollback(game.state, subject)
        return self._pool(game.state, subject) if kind == "pool" else self._payout(game.state, obligation_id)

    def shown(self, obligation: Obligation) -> dict[str, Any]:
        work, owed = obligation.work, obligation.status == "owed"
        trouble = self._container.schedule.trouble(work) if owed else None
        next_at = self._store.call("ZSCORE", due.key_of(self._store, work), work.member) if owed else None
        names, acts = self._container.key_names, acts_on(self._store, obligation.game_id)
        return names.beside(obligation._asdict(), "resolved_by") | {
            "transaction_id": obligation.transaction_id,
            "debit_id": obligation.debit_id,
            "held": self._container.holds.is_held(obligation.game_id),
            "since": rfc3339(obligation.since),
            "attempts": trouble.attempts if trouble else 0,
            "last_error": trouble.error if trouble else None,
            "next_attempt_at": None if next_at is None else rfc3339(int(next_at)),
            "acts": [names.beside(act.shown()) for act in acts if act.obligation == obligation.id],
        }

    def _ids(self, after: str) -> Iterator[str]:
        keys = self._store.keys
        for partition in keys.partitions[partition_of(after) if after else 0 :]:
            *lanes, opened, claimed = self._store.batch(
                [("ZRANGE", keys.in_partition(partition, f"due:{lane}"), 0, -1) for lane in due.MONEY_LANES]
                + [("HVALS", keys.in_partition(partition, name)) for name in ("intents", "claimed")]
            )
            # A young open intent is only a stake on its way in.
            overdue = [each for each in map(Intent.decode, opened) if each.at < now_ms() - SWEEP_AFTER_MS]
            transfers = [intent.transfer for intent in (*overdue, *map(Intent.decode, claimed))]
            ids = {rollback_id(transfer.game_id, transfer.transaction_id) for transfer in transfers if transfer.amount}
            for kind, _, subject in (member.partition(":") for members in lanes for member in members):
                if kind in ("debt", "pool"):
                    ids.add(subject if kind == "debt" else subject.replace(":", ":pool:"))
            yield from sorted(each for each in ids if each > after)

    def _payout(self, state: State, debt_id: str) -> Obligation | None:
        status, by, debt = "owed", None, state.debts.get(debt_id)
        if debt is None:
            for event in self._container.log.events(state.id):
                if isinstance(paid := typed(event), PayoutCompleted) and paid.transaction_id == debt_id:
                    status, by = ("resolved", paid.by) if paid.resolved else ("paid", None)
                    debt = self._container.games.as_of(state.id, event.version - 1).debts.get(debt_id)
        return debt and _owed_by(state, debt.id, "payout", status, debt.player, debt.amount, debt.reason, debt.at, by)

    def _pool(self, state: State, number: str) -> Obligation | None:
        for event in self._container.log.events(state.id, until=state.version):
            if isinstance(closed := typed(event), SideBetsClosed) and str(pool := closed.pool) == number:
                bets = self._container.games.as_of(state.id, event.version).closed_pools[pool].bets
                status, amount = "owed" if pool in state.closed_pools else "paid", sum(bet.amount for bet in bets)
                return _owed_by(
                    state, f"{state.id}:pool:{pool}", "side_bets", status, None, amount, "side_bet", event.at
                )
        return None

    def _rollback(self, state: State, transaction_id: str) -> Obligation | None:
        own_id, keys, partition = rollback_id(state.id, transaction_id), self._store.keys, partition_of(state.id)
        for name in ("intents", "claimed"):
            stored = self._store.call("HGET", keys.in_partition(partition, name), transaction_id)
            if stored and (intent := Intent.decode(stored)).transfer.game_id == state.id and intent.transfer.amount:
                stake = intent.transfer
                return _owed_by(state, own_id, "rollback", "owed", stake.player, stake.amount, stake.reason, intent.at)
        for row in self._container.intents.rolled_back(state.id):
            if row.type == "debit" and row.transaction_id == transaction_id:
                by = self._container.resolutions.marked_by(own_id)
                status = "resolved" if by else "paid"
                return _owed_by(
                    state,
                    own_id,
                    "rollback",
                    status,
                    row.player,
                    row.amount,
                    row.reason,
                    row.at,
                    by and by.removeprefix(VOID_MARK),
                )
        return None


def _owed_by(
    state: State,
    own_id: str,
    kind: str,
    status: str,
    player: str | None,
    amount: int,
    reason: str,
    since: int,
    by: str | None = None,
) -> Obligation:
    table = state.table
    return Obligation(own_id, kind, status, state.id, player, amount, table.currency, reason, table.wallet, since, by)
