"""The API under gunicorn and gevent. Its one argument is the number of a socket that is already listening.

A process of its own, because gevent must patch the standard library before Redis and requests are imported.
"""

import contextlib
import gc
import os
import resource
import socket
import sys
import time
from typing import Any

import gevent
from gunicorn.app.base import BaseApplication
from gunicorn.workers.ggevent import GeventWorker

from spadille.logs import start_logging
from spadille.settings import read_settings

MAX_CONNECTIONS = 10_000
# How long a connection may sit idle, or take to send its headers.
IDLE_SECONDS = 20
# How long one write to a client may block.
WRITE_SECONDS = 10
STOP_SECONDS = 10
# While stopping, how long a new or just used connection still has to bring a request.
LAST_CALL_SECONDS = 1
# At Python's 700, requests in flight are taken for old objects, and soon set off a walk over every open stream.
NEW_OBJECTS_PER_COLLECTION = 20_000


class Worker(GeventWorker):  # type: ignore[misc]
    """Drops clients that stop reading, and on SIGTERM waits only for the requests in hand."""

    def run(self) -> None:
        # What start-up made lives for ever, so the collector need never walk it again.
        gc.freeze()
        gc.set_threshold(NEW_OBJECTS_PER_COLLECTION)
        self._idle_since: dict[socket.socket, float] = {}
        gevent.spawn(self._drain)
        super().run()

    def handle(self, listener: socket.socket, client: socket.socket, address: Any) -> None:
        self._idle_since[client] = time.monotonic()
        try:
            super().handle(listener, client, address)
        finally:
            self._idle_since.pop(client, None)

    def handle_request(self, listener_name: Any, request: Any, client: socket.socket, address: Any) -> None:
        if self._idle_since.pop(client, None) is None:
            # The drain has shut it, so the body may never come. No answer is truer than a 400.
            raise StopIteration
        client.settimeout(WRITE_SECONDS)
        try:
            super().handle_request(listener_name, request, client, address)
        except TimeoutError:
            # gunicorn's word for "close this connection".
            raise StopIteration from None
        client.settimeout(None)
        self._idle_since[client] = time.monotonic()

    def _drain(self) -> None:
        while self.alive:
            gevent.sleep(0.1)
        self.app.hub.close()
        while True:
            for client, since in list(self._idle_since.items()):
                if time.monotonic() - since > LAST_CALL_SECONDS:
                    del self._idle_since[client]
                    _stop_reading(client)
            gevent.sleep(0.1)


def _stop_reading(client: socket.socket) -> None:
    # Through a copy, so that its reader sees a plain end. gevent's own shutdown would hand it an error.
    with contextlib.suppress(OSError), socket.fromfd(client.fileno(), client.family, client.type) as copy:
        copy.shutdown(socket.SHUT_RD)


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
            "keepalive": IDLE_SECONDS,
            "graceful_timeout": STOP_SECONDS,
            # Nothing reads the scheme or script name that a proxy could set, so no request need be checked for them.
            "forwarded_allow_ips": "",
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
