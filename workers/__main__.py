"""A worker process: the clock, the announcer, and each lane's relay and RQ workers. Run by `spadille worker`."""

import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from functools import partial

from rq import Queue

from events.house import House
from events.metrics import Meter
from events.shelf import open_store_for_play
from spadille.logs import start_logging
from spadille.settings import SetupError, read_settings
from spadille.storage.connections import STORE_ERRORS, connect
from workers import announcer, clock, jobs
from workers.hands import Hand
from workers.lanes import LANES, OUTSIDE_MONEY, Lane
from workers.relay import relay

STOP_SECONDS = 5
RETRY_SECONDS = 0.5

logger = logging.getLogger("workers")


class Crew:
    def __init__(self, house: House) -> None:
        self._house = house
        self._queue_url = house.settings.queue_url or house.settings.redis_url
        self._stopping = threading.Event()
        self._busy: list[threading.Lock] = []

    def start(self) -> None:
        Meter(self._house, "worker").start()
        self._repeat("clock", partial(clock.run_clocks, self._house), clock.POLL_SECONDS)
        self._repeat("announcer", partial(announcer.announce, self._house), announcer.POLL_SECONDS)
        for lane in (*LANES, OUTSIDE_MONEY) if self._house.settings.wallet_url else LANES:
            self._repeat(
                f"relay {lane.name}", partial(relay, self._house.due, lane, self._queue(lane)), lane.poll_seconds
            )
            for _ in range(lane.hands):
                self._busy.append(threading.Lock())
                self._repeat(f"hand {lane.name}", partial(self._work, self._queue(lane), self._busy[-1]), RETRY_SECONDS)
        self._repeat("pulse", partial(self._beat, self._queue(LANES[0])), 1)

    def stop(self) -> None:
        """Finish the jobs in hand. Any that does not make it is leased again."""
        self._stopping.set()
        give_up = time.monotonic() + STOP_SECONDS
        for busy in self._busy:
            busy.acquire(timeout=max(0, give_up - time.monotonic()))

    def _queue(self, lane: Lane) -> Queue:
        # A client for each user: RQ's workers block on theirs, and lengthen its timeout.
        return lane.queue(connect(self._queue_url, text=False), self._house.settings.key_prefix)

    def _work(self, queue: Queue, busy: threading.Lock) -> None:
        Hand(queue, busy).work()

    def _beat(self, queue: Queue) -> None:
        # A worker that cannot reach its queue pays nobody, and must not look ready.
        queue.connection.ping()
        self._house.pulse.worker_beat()

    def _repeat(self, name: str, step: Callable[[], bool | None], pause_seconds: float) -> None:
        """Run `step` for ever in a thread, with no pause while it says that there is more to do."""

        def loop() -> None:
            jobs.current_house.set(self._house)
            failing = False
            while not self._stopping.is_set():
                try:
                    more, failing = step(), False
                except Exception as error:
                    if not failing:
                        logger.warning(
                            "The %s is waiting: %s", name, error, exc_info=not isinstance(error, STORE_ERRORS)
                        )
                    more, failing = False, True
                if not more:
                    self._stopping.wait(RETRY_SECONDS if failing else pause_seconds)

        threading.Thread(target=loop, name=name, daemon=True).start()


def main() -> None:
    start_logging()
    stop_signals = {signal.SIGINT, signal.SIGTERM}
    try:
        settings = read_settings(os.environ)
        crew = Crew(House(settings, open_store_for_play(settings)))
        signal.pthread_sigmask(signal.SIG_BLOCK, stop_signals)
        crew.start()
    except SetupError as error:
        sys.exit(f"Error: {error}")
    signal.sigwait(stop_signals)
    crew.stop()


if __name__ == "__main__":
    main()
