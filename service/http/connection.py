"""One client's connection: each request goes to the application, and its answer goes back."""

import contextlib
import logging
import socket
import sys
import time
from typing import Any
from wsgiref.types import WSGIApplication

import gevent
import orjson

from service.http.reader import RECEIVE_BYTES, Malformed, Reader, Request
from service.http.writer import WRITER, Writer
from service.problems import MEDIA_TYPE, problem
from spadille.rules import Refusal

LINGER_SECONDS = 1

_WSGI = {
    "wsgi.version": (1, 0),
    "wsgi.url_scheme": "http",
    "wsgi.errors": sys.stderr,
    "wsgi.multithread": True,
    "wsgi.multiprocess": True,
    "wsgi.run_once": False,
    "SCRIPT_NAME": "",
}
_WITHOUT_BODY = ("204", "304")

logger = logging.getLogger(__name__)


class Connection:
    def __init__(self, client: socket.socket, address: str, app: WSGIApplication) -> None:
        host, port = client.getsockname()[:2]
        self._writer = Writer(client)
        own = {"SERVER_NAME": host, "SERVER_PORT": str(port), "REMOTE_ADDR": address, WRITER: self._writer}
        self._client = client
        self._app = app
        self._reader = Reader(client, _WSGI | own)
        self._status = ""
        self._headers: list[tuple[str, str]] = []
        self._idle_since: float | None = time.monotonic()
        self._stopping = False

    def serve(self) -> None:
        # An OSError here is the client's doing: it left, stalled or sent nonsense.
        with contextlib.suppress(OSError):
            try:
                while self._take_one():
                    self._idle_since = time.monotonic()
            except Malformed:
                self._linger()

    def stop(self, last_call_seconds: float) -> None:
        """Make the next answer the last, and hang up if no request has come for this long."""
        self._stopping = True
        if self._idle_since is not None and time.monotonic() - self._idle_since > last_call_seconds:
            self._client.close()

    def _take_one(self) -> bool:
        """True if the connection can take another request."""
        try:
            request = self._reader.next_request()
        except Malformed as fault:
            logger.warning("%s", fault)
            body = orjson.dumps(problem(Refusal("malformed_request", str(fault))))
            headers = [("Content-Type", MEDIA_TYPE), ("Content-Length", str(len(body))), ("Connection", "close")]
            self._writer.answer("400 BAD REQUEST", headers, [body])
            raise
        self._idle_since = None
        staying = self._answer(request)
        self._reader.finish()
        return staying

    def _linger(self) -> None:
        """Closing on unread bytes resets the connection, and the client may never see why."""
        self._client.shutdown(socket.SHUT_WR)
        with gevent.Timeout(LINGER_SECONDS, TimeoutError):
            while self._client.recv(RECEIVE_BYTES):
                gevent.sleep(0.001)

    def _answer(self, request: Request) -> bool:
        environ = request.environ
        modern = environ["SERVER_PROTOCOL"] == "HTTP/1.1"
        if modern and not request.has_ended and environ.get("HTTP_EXPECT", "").lower() == "100-continue":
            self._writer.answer("100 Continue", [])
        parts = self._app(environ, self._start_response)
        try:
            headers, self._headers = self._headers, []
            has_body = environ["REQUEST_METHOD"] != "HEAD" and self._status[:3] not in _WITHOUT_BODY
            chunked = modern and has_body and "Content-Length" not in dict(headers)
            staying = request.keep_alive and not self._stopping and (request.has_ended or not self._reader.fault)
            if not staying:
                headers.append(("Connection", "close"))
            self._writer.answer(self._status, headers, parts if has_body else (), chunked=chunked)
        finally:
            if hasattr(parts, "close"):
                parts.close()
        return staying

    def _start_response(self, status: str, headers: list[tuple[str, str]], _: Any = None, /) -> Any:
        """Flask calls this before it returns, and never uses the `write` that WSGI would give back."""
        self._status, self._headers = status, headers
