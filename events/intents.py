"""The record, made before a debit, that lets somebody give the money back whatever happens next.

An intent is open, then either consumed by the append that writes its events, or claimed. A claimed one stays
until its rollback has succeeded.
"""

from collections.abc import Iterator
from typing import NamedTuple

import orjson

from events.due import Work, money_lane
from events.idempotency import Repeated, Request
from spadille.accounts.movements import Movement
from spadille.accounts.wallet import Transfer
from spadille.ids import partition_of
from spadille.rules import Refusal
from spadille.storage.store import Script, Store
from spadille.times import now_ms

# Longer than a wallet may take to answer, with time left to append.
SWEEP_AFTER_MS = 8000


class Intent(NamedTuple):
    transfer: Transfer
    wallet: str
    at: int

    @classmethod
    def decode(cls, stored: str) -> "Intent":
        transfer, wallet, at = orjson.loads(stored)
        return cls(Transfer(*transfer), wallet, at)

    def encode(self) -> bytes:
        return orjson.dumps((tuple(self.transfer), self.wallet, self.at))

    @property
    def work(self) -> Work:
        member = f"intent:{self.transfer.transaction_id}"
        return Work(money_lane(self.wallet), partition_of(self.transfer.game_id), member)


_OPEN = Script("""
    local intents, due, requests, staking = unpack(KEYS)
    local id, intent, member, sweep_at, request, wait_ms = unpack(ARGV)
    if request ~= '' then
      local known = redis.call('HGET', requests, request)
      if known then return {'known', known} end
      if not redis.call('SET', staking, id, 'NX', 'PX', wait_ms) then return {'in_progress'} end
    end
    redis.call('HSET', intents, id, intent)
    redis.call('ZADD', due, sweep_at, member)
    return {'done'}
""")
_DROP = Script(
    "if redis.call('HDEL', KEYS[1], ARGV[1]) == 1 then redis.call('ZREM', KEYS[2], ARGV[2]) end", "allow-oom"
)
_CLAIM = Script(
    """
    local intents, claimed = unpack(KEYS)
    local open = redis.call('HGET', intents, ARGV[1])
    if open then
      redis.call('HSET', claimed, ARGV[1], open)
      redis.call('HDEL', intents, ARGV[1])
    end
    return redis.call('HGET', claimed, ARGV[1])
    """,
    "allow-oom",
)
_CLOSE = Script(
    """
    local claimed, due, journal, rollbacks = unpack(KEYS)
    local id, member, game_id, debit, rollback = unpack(ARGV)
    if redis.call('HDEL', claimed, id) == 0 then return end
    redis.call('ZREM', due, member)
    redis.call('ZADD', journal, 0, debit, 0, rollback)
    redis.call('ZADD', rollbacks, 0, game_id .. debit, 0, game_id .. rollback)
    """,
    "allow-oom",
)


class Intents:
    def __init__(self, store: Store) -> None:
        self._store = store

    def open(self, intent: Intent, request: Request | None) -> None:
        work, transfer = intent.work, intent.transfer
        keys = self._keys(work.partition, "intents", work.key)
        keys += [self._store.keys.requests(transfer.game_id), self._staking(intent, request)]
        name, sweep_at = request.name if request else "", now_ms() + SWEEP_AFTER_MS
        outcome = self._store.run(
            _OPEN, keys, [transfer.transaction_id, intent.encode(), work.member, sweep_at, name, SWEEP_AFTER_MS]
        )
        if outcome[0] == "known":
            raise Repeated(outcome[1])
        if outcome[0] == "in_progress":
            raise Refusal("request_in_progress", "The first request with this key is under way. Send it again shortly.")

    def release(self, intent: Intent, request: Request | None) -> None:
        """Let the request be tried again at once."""
        if request:
            self._store.release(self._staking(intent, request), intent.transfer.transaction_id)

    def drop(self, intent: Intent) -> None:
        """Only when it is certain that nothing was debited."""
        work = intent.work
        keys = self._keys(work.partition, "intents", work.key)
        self._store.run(_DROP, keys, [intent.transfer.transaction_id, work.member])

    def claim(self, partition: int, transaction_id: str) -> Intent | None:
        """After this no append can consume it. None if one already has, or the rollback is done."""
        stored = self._store.run(_CLAIM, self._keys(partition, "intents", "claimed"), [transaction_id])
        return Intent.decode(stored) if stored else None

    def close(self, intent: Intent) -> None:
        """The rollback has succeeded. No log will ever show this stake, so the journal is told here."""
        work, transfer = intent.work, intent.transfer
        rows = Movement.of("debit", transfer, intent.at), Movement.of("rollback", transfer, max(now_ms(), intent.at))
        self._store.run(
            _CLOSE,
            self._keys(work.partition, "claimed", work.key, "journal", "rollbacks"),
            [transfer.transaction_id, work.member, transfer.game_id, *(row.encode() for row in rows)],
        )

    def unfinished(self) -> Iterator[Intent]:
        """Open ones first, so that one claimed meanwhile is seen twice rather than missed."""
        keys = self._store.keys
        for name in ("intents", "claimed"):
            for stored in self._store.batch(("HVALS", keys.in_partition(each, name)) for each in keys.partitions):
                yield from map(Intent.decode, stored)

    def _keys(self, partition: int, *names: str) -> list[str]:
        return [self._store.keys.in_partition(partition, name) for name in names]

    def _staking(self, intent: Intent, request: Request | None) -> str:
        return self._store.keys.in_partition(intent.work.partition, f"staking:{request.name if request else ''}")
