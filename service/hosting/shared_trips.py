"""Requests that reach Redis at the same moment share one round trip, and so one fsync."""

from collections.abc import Sequence
from typing import Any

import gevent
from gevent.event import AsyncResult
from redis.exceptions import ConnectionError as ConnectionLost

from spadille.storage.store import Store, Word

# Few enough that Redis works on one trip while this process prepares the next.
MOST_COMMANDS = 16

_Trip = list[tuple[Sequence[Word], "AsyncResult[Any]"]]


class SharedTrips(Store):
    """On a single Redis. Each command is still sent once, and gets its own reply or error."""

    def __init__(self, store: Store) -> None:
        super().__init__(store.redis, store.keys)
        self._boarding: _Trip = []

    def call(self, *words: Word) -> Any:
        reply: AsyncResult[Any] = AsyncResult()
        trip = self._boarding
        trip.append((words, reply))
        if len(trip) == 1:
            # It starts once every request that is ready has had its turn, so nobody waits for company.
            gevent.spawn(self._send_unless_gone, trip)
        elif len(trip) == MOST_COMMANDS:
            self._send_unless_gone(trip)
        return reply.get()

    def _send_unless_gone(self, trip: _Trip) -> None:
        if trip is not self._boarding:
            return
        self._boarding = []
        answers: list[Any] = [ConnectionLost("The round trip was broken off.")] * len(trip)
        try:
            answers = self._send([words for words, _ in trip])
        except Exception as error:
            answers = [error] * len(trip)
        finally:
            for (_, reply), answer in zip(trip, answers, strict=True):
                if isinstance(answer, Exception):
                    reply.set_exception(answer)
                else:
                    reply.set(answer)
