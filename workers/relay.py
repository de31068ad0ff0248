"""From the due lists to RQ. A job that is lost is only a lease that runs out."""

from redis.exceptions import OutOfMemoryError
from rq import Queue

from events.due import MONEY, OUTSIDE_MONEY, Due, Work
from spadille.times import now_ms
from workers import jobs
from workers.lanes import Lane

FAILED_JOB_SECONDS = 600


def relay(due: Due, lane: Lane, queue: Queue) -> bool:
    """Enqueue what is due, as far as the queue has room. True if there may be more."""
    room = lane.most_queued - queue.count
    leased = due.lease(lane.name, now_ms(), lane.lease_ms, room) if room > 0 else []
    if not leased:
        return False
    try:
        _enqueue(leased, lane.lease_ms // 1000, queue)
    except OutOfMemoryError:
        if lane.name not in (MONEY, OUTSIDE_MONEY):
            raise
        # A full Redis takes no jobs, but lets what is owed be paid.
        for work in leased:
            jobs.perform(*work)
    return len(leased) == room


def _enqueue(leased: list[Work], lease_seconds: int, queue: Queue) -> None:
    queue.enqueue_many(
        [
            Queue.prepare_data(
                jobs.perform,
                tuple(work),
                description=work.member,
                timeout=lease_seconds,
                ttl=lease_seconds,
                result_ttl=0,
                failure_ttl=FAILED_JOB_SECONDS,
            )
            for work in leased
        ]
    )
