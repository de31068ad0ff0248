"""An RQ worker that lives in a thread, so that one process can wait on several slow calls at once."""

import threading
from typing import Any

from rq import Queue, SimpleWorker
from rq.job import Job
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


class Hand(SimpleWorker):
    death_penalty_class = _NoInterruption
    # RQ would back off for up to a minute after losing Redis.
    max_connection_wait_time = 1.0

    def __init__(self, queue: Queue, busy: threading.Lock) -> None:
        """`busy` is held during a job: whoever takes it has stopped this hand between jobs."""
        super().__init__([queue], connection=queue.connection, serializer=JSONSerializer, worker_ttl=20)
        self._busy = busy

    def execute_job(self, job: Job, queue: Queue) -> Any:
        with self._busy:
            return super().execute_job(job, queue)

    def _install_signal_handlers(self) -> None:
        """Signals belong to the main thread."""

    def subscribe(self) -> None:
        """RQ's remote commands are not used, and their thread can stall a shutdown for a minute."""

    def bootstrap(self, *_: object, **__: object) -> None:
        """RQ's own would also replace the process's log handlers."""
        self.register_birth()
