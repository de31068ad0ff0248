"""Keeps a worker's credit and an admin's "paid by other means" from both happening to one debt.

The ledger settles that itself, by voiding the debt's id. An outside wallet cannot, so there each credit is made
under a lease, and a debt can be marked only while no lease is held. A mark stays for good.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from spadille.accounts.wallet import WalletUnavailable
from spadille.ids import partition_of, random_id
from spadille.storage.store import Script, Store
from spadille.times import now_ms

# Longer than a wallet may take to answer, with time left to record the payout.
PAYING_MS = 10_000

_LEASE = Script(
    """
    local resolved, paying = unpack(KEYS)
    local by = redis.call('HGET', resolved, ARGV[1])
    if by then return by end
    redis.call('ZADD', paying, ARGV[3], ARGV[2])
    redis.call('PEXPIRE', paying, ARGV[4])
    """,
    "allow-oom",
)
_MARK = Script(
    """
    local resolved, paying = unpack(KEYS)
    if redis.call('ZCOUNT', paying, ARGV[3], '+inf') > 0 then return end
    redis.call('HSETNX', resolved, ARGV[1], ARGV[2])
    return redis.call('HGET', resolved, ARGV[1])
    """,
    "allow-oom",
)


class Resolutions:
    def __init__(self, store: Store) -> None:
        self._store = store

    @contextmanager
    def paying(self, debt_id: str) -> Iterator[str | None]:
        """Gives the admin who has marked the debt, if any. A credit that may have succeeded keeps its lease."""
        keys, token = self._keys(debt_id), random_id()
        try:
            yield self._store.run(_LEASE, keys, [debt_id, token, now_ms() + PAYING_MS, PAYING_MS])
        except WalletUnavailable:
            self._store.call("ZREM", keys[1], token)
            raise

    def mark(self, debt_id: str, by: str) -> str | None:
        """The admin whose mark stands, or None while a worker is paying."""
        marked: str | None = self._store.run(_MARK, self._keys(debt_id), [debt_id, by, now_ms()])
        return marked

    def marked_by(self, debt_id: str) -> str | None:
        by: str | None = self._store.call("HGET", self._keys(debt_id)[0], debt_id)
        return by

    def _keys(self, debt_id: str) -> list[str]:
        return [
            self._store.keys.in_partition(partition_of(debt_id), name) for name in ("resolved", f"paying:{debt_id}")
        ]
