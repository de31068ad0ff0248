"""An RQ worker that lives in a thread, so that one process can wait on several slow calls at once."""

import threading

from rq import Queue, SimpleWorker
from rq.serializers import JSONSerializer
from rq.timeouts import BaseDeathPenalty


class _NoInterruption(BaseDeathPenalty):
    """RQ ends a slow job by raising an exception at any line of it, which could leave a lock held, or a reply
    unread for the connection's next user. Each call that a job makes has its own timeout instead.
    """

    def setup_death_penalty(self) -> None:
        pass

    def cancel_death_penalty(self) -> None:
        pass


class ThreadWorker(SimpleWorker):
    death_penalty_class = _NoInterruption
    # RQ would back off for up to a minute after losing Redis.
    max_connection_wait_time = 1.0

    def __init__(self, queue: Queue) -> None:
        super().__init__([queue], connection=queue.connection, serializer=JSONSerializer, worker_ttl=20)

    def take_jobs(self, busy: threading.Lock) -> None:
        """Until Redis fails. `busy` is held during a job: whoever takes it has stopped this worker between jobs.

        RQ's own `work` needs the main thread for its signals, and replaces the process's log handlers.
        """
        self.register_birth()
        try:
            while True:
                self.check_for_suspension(burst=False)
                if taken := self.dequeue_job_and_maintain_ttl(self.dequeue_timeout):
                    with busy:
                        self.execute_job(*taken)
        finally:
            self.register_death()
