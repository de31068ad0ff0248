"""Keeps a call to a wallet and an admin's "paid by other means" from both happening to one obligation.

The ledger settles that itself, by voiding the debt's id. An outside wallet cannot, so there each credit and rollback is
sent under a lease, and an obligation can be marked only while no lease is held. The first mark stays for good.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from events.store import holds, trail
from events.store.holds import Held
from spadille.accounts.wallet import WalletUnavailable
from spadille.ids import partition_of, random_id
from spadille.rules import Refusal
from spadille.storage.store import Script, Store, Word
from spadille.times import now_ms

# Longer than it takes another worker to pick up the work of one that died just after the wallet had paid.
PAYING_MS = 20_000
# Before the admin in the mark of something that a void wrote off, which nobody is to pay by hand.
VOID_MARK = "void:"

_LEASE = Script(
    """
    local held, resolved, paying = unpack(KEYS)
    local game_id, id, token, ends_at, keep_ms = unpack(ARGV)
    if redis.call('HEXISTS', held, game_id) == 1 then return {'held'} end
    local by = redis.call('HGET', resolved, id)
    if by then return {'done', by} end
    redis.call('ZADD', paying, ends_at, token)
    redis.call('PEXPIRE', paying, keep_ms)
    return {'done'}
    """,
    "allow-oom",
)
_MARK = trail.audited(
    """
    local held, resolved, paying, claimed = unpack(KEYS)
    local game_id, id, by, now, hold, debit = unpack(ARGV)
    local first = redis.call('HGET', resolved, id)
    if first then return {'done', first} end
    if (redis.call('HGET', held, game_id) or '') ~= hold then return {'held'} end
    if debit ~= '' and redis.call('HEXISTS', claimed, debit) == 0 then return {'gone'} end
    if redis.call('ZCOUNT', paying, now, '+inf') > 0 then return {'paying'} end
    redis.call('HSET', resolved, id, by)
    audit()
    return {'done', by}
    """,
    "allow-oom",
)
_REFUSALS = {
    "held": ("wrong_phase", "This game is held, so the wallet may have paid this already. Release or void the game."),
    "gone": ("wrong_phase", "This stake has just reached its game or gone back. Do not pay it again."),
    "paying": ("request_in_progress", "The wallet is being called about this. Try again in a few seconds."),
}


def rollback_id(game_id: str, debit_id: str) -> str:
    """The id of the obligation to give a stake back."""
    return f"{game_id}:rollback:{debit_id}"


def cannot_mark(why: str) -> Refusal:
    return Refusal(*_REFUSALS[why])


class Resolutions:
    def __init__(self, store: Store) -> None:
        self._store = store

    @contextmanager
    def paying(self, obligation_id: str) -> Iterator[str | None]:
        """Gives the admin who has marked it, if any. A call that succeeds keeps its lease."""
        keys, token = self._keys(obligation_id), random_id()
        args: list[Word] = [obligation_id.partition(":")[0], obligation_id, token, now_ms() + PAYING_MS, PAYING_MS]
        outcome, *by = self._store.run(_LEASE, keys[:3], args)
        if outcome == "held":
            raise Held
        try:
            yield by[0] if by else None
        except WalletUnavailable:
            # Only its own: a worker that seems dead may be frozen, and about to send.
            self._store.call("ZREM", keys[2], token)
            raise

    def mark(self, obligation_id: str, by: str, hold: holds.Hold | None = None) -> str:
        """The admin whose mark stands. A rollback must have been claimed, and a held game needs its `hold`."""
        game_id, debit_id = obligation_id.partition(":")[0], obligation_id.partition(":rollback:")[2]
        args: list[Word] = [game_id, obligation_id, by, now_ms(), hold.encode() if hold else "", debit_id]
        # Only a void marks under a hold, and that has one row for the whole game.
        row = None if hold else trail.row(by, "resolve", obligation_id, game_id)
        outcome, *marked_by = trail.run(self._store, _MARK, self._keys(obligation_id), args, row)
        if outcome != "done":
            raise cannot_mark(outcome)
        return str(marked_by[0])

    def marked_by(self, obligation_id: str) -> str | None:
        by: str | None = self._store.call("HGET", self._keys(obligation_id)[1], obligation_id)
        return by

    def _keys(self, obligation_id: str) -> list[str]:
        names = holds.KEY, "resolved", f"paying:{obligation_id}", "claimed"
        return [self._store.keys.in_partition(partition_of(obligation_id), name) for name in names]
