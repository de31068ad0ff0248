"""The API under gunicorn and gevent. Its one argument is the number of a socket that is already listening.

A process of its own, because gevent must patch the standard library before Redis and requests are imported.
"""

import contextlib
import gc
import logging
import os
import resource
import socket
import sys
from typing import Any

import gevent
from gunicorn.app.base import BaseApplication
from gunicorn.workers.ggevent import GeventWorker

from service.http.connection import Connection
from spadille.logs import start_logging
from spadille.settings import read_settings

MAX_CONNECTIONS = 10_000
STOP_SECONDS = 10
# While stopping, how long a new or just used connection still has to bring a request.
LAST_CALL_SECONDS = 1
# At Python's 700, requests in flight are taken for old objects, and soon set off a walk over every open stream.
NEW_OBJECTS_PER_COLLECTION = 20_000

logger = logging.getLogger("service.http")


class Worker(GeventWorker):  # type: ignore[misc]
    """Speaks HTTP through `Connection`, and on SIGTERM waits only for the requests in hand."""

    def run(self) -> None:
        # What start-up made lives for ever, so the collector need never walk it again.
        gc.freeze()
        gc.set_threshold(NEW_OBJECTS_PER_COLLECTION)
        self._connections: set[Connection] = set()
        gevent.spawn(self._drain)
        super().run()

    def handle(self, listener: socket.socket, client: socket.socket, address: Any) -> None:
        connection = Connection(client, address[0], self.wsgi)
        self._connections.add(connection)
        try:
            connection.serve()
        except Exception:
            logger.exception("An answer was broken off")
        finally:
            self._connections.remove(connection)

    def _drain(self) -> None:
        while self.alive:
            gevent.sleep(0.1)
        self.app.hub.close()
        while True:
            for connection in list(self._connections):
                connection.stop(LAST_CALL_SECONDS)
            gevent.sleep(0.1)


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, descriptor: str) -> None:
        self._descriptor = descriptor
        self._settings = read_settings(os.environ)
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": f"fd://{self._descriptor}",
            "workers": self._settings.api_processes,
            "worker_class": Worker,
            "worker_connections": MAX_CONNECTIONS,
            "graceful_timeout": STOP_SECONDS,
            "loglevel": "warning",
            "control_socket_disable": True,
            "on_starting": lambda _: start_logging(),
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        """In each worker, after the patching."""
        from service.hosting.assembly import assemble

        start_logging()
        app, self.hub = assemble(self._settings)
        return app


def _allow_many_connections() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = MAX_CONNECTIONS + 200
    with contextlib.suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted if hard < 0 else min(wanted, hard)), hard))


if __name__ == "__main__":
    _allow_many_connections()
    Server(sys.argv[1]).run()
