"""From the due lists to RQ. A job that is lost is only a lease that runs out."""

from rq import Queue

from events.due import Due
from spadille.times import now_ms
from workers import jobs
from workers.lanes import Lane

FAILED_JOB_SECONDS = 600


def relay(due: Due, lane: Lane, queue: Queue) -> bool:
    """Enqueue what is due, as far as the queue has room. True if there may be more."""
    room = lane.most_queued - queue.count
    leased = due.lease(lane.name, now_ms(), lane.lease_ms, room) if room > 0 else []
    if leased:
        lease_seconds = lane.lease_ms // 1000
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
    return 0 < room <= len(leased)
