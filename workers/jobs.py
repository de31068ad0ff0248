"""What an RQ job does. It carries only the names of due work, and looks everything else up."""

import logging
from collections.abc import Callable
from contextvars import ContextVar
from functools import cache

from events.bootstrap import House
from events.players import guests
from events.scheduling.due import HELD_RETRY_MS, Work
from events.store.holds import Held
from events.store.unreadable import Unreadable
from events.webhooks.courier import Courier
from spadille.accounts.wallet import WalletUnavailable
from spadille.storage.connections import STORE_ERRORS
from spadille.times import DAY_MS, now_ms

logger = logging.getLogger(__name__)

# RQ calls a job by its import path, so the thread that runs it leaves the house here.
current_house: ContextVar[House] = ContextVar("current_house")

# A handler gives the time at which to come back, or None when the work is done.
Handler = Callable[[House, Work], int | None]
# Or this, when it has put the work's next time on the due list by itself.
RESCHEDULED = -1

_courier = cache(Courier)


def _pay_debt(house: House, work: Work) -> None:
    house.settlement.pay(work.subject)


def _share_pool(house: House, work: Work) -> None:
    game_id, _, pool = work.subject.partition(":")
    house.settlement.share_pool(game_id, int(pool))


def _sweep_intent(house: House, work: Work) -> None:
    house.stakes.give_back(work.partition, work.subject)


def _see_guest_off(house: House, work: Work) -> int | None:
    return None if guests.see_off(house, work.subject) else now_ms() + DAY_MS


def _send_webhooks(house: House, work: Work) -> int:
    _courier(house).take_turn(work.subject)
    return RESCHEDULED


HANDLERS: dict[str, Handler] = {
    "debt": _pay_debt,
    "pool": _share_pool,
    "intent": _sweep_intent,
    "guest": _see_guest_off,
    "endpoint": _send_webhooks,
}


def perform(lane: str, partition: int, member: str) -> None:
    house, work = current_house.get(), Work(lane, partition, member)
    try:
        again_at = HANDLERS[work.kind](house, work)
    except Held:
        again_at = now_ms() + HELD_RETRY_MS
    except Exception as error:
        expected = isinstance(error, (Unreadable, WalletUnavailable, *STORE_ERRORS))
        logger.log(
            logging.WARNING if expected else logging.ERROR, "%s failed: %s", member, error, exc_info=not expected
        )
        house.due.back_off(work, f"{type(error).__name__}: {error}")
        return
    if again_at is None:
        house.due.finish(work)
    elif again_at != RESCHEDULED:
        house.due.put(work, again_at)
