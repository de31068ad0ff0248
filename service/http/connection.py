"""One client's connection: each request goes to the application, and its answer goes back, mostly in one write."""

import contextlib
import logging
import socket
import sys
import time
from collections.abc import Iterable
from email.utils import formatdate
from functools import lru_cache
from typing import Any
from wsgiref.types import WSGIApplication

import gevent
import orjson

from service.http.reader import RECEIVE_BYTES, Malformed, Reader, Request
from service.problems import MEDIA_TYPE, problem
from spadille.rules import Refusal

# How long one write to a client may block.
WRITE_SECONDS = 10
LINGER_SECONDS = 1
# The client's socket, in a request's environ.
SOCKET = "spadille.socket"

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
        own = {"SERVER_NAME": host, "SERVER_PORT": str(port), "REMOTE_ADDR": address, SOCKET: client}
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
            self._send(_head("400 BAD REQUEST", headers) + body)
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
            self._send(b"HTTP/1.1 100 Continue\r\n\r\n")
        parts = self._app(environ, self._start_response)
        try:
            headers, self._headers = self._headers, []
            has_body = environ["REQUEST_METHOD"] != "HEAD" and self._status[:3] not in _WITHOUT_BODY
            chunked = modern and has_body and "Content-Length" not in dict(headers)
            staying = request.keep_alive and not self._stopping and (request.has_ended or not self._reader.fault)
            if chunked:
                headers.append(("Transfer-Encoding", "chunked"))
            if not staying:
                headers.append(("Connection", "close"))
            self._write(_head(self._status, headers), parts if has_body else (), chunked)
        finally:
            if hasattr(parts, "close"):
                parts.close()
        return staying

    def _start_response(self, status: str, headers: list[tuple[str, str]], _: Any = None, /) -> Any:
        """Flask calls this before it returns, and never uses the `write` that WSGI would give back."""
        self._status, self._headers = status, headers

    def _write(self, unsent: bytes, parts: Iterable[bytes], chunked: bool) -> None:
        """If `parts` fails, the end is never written, so the client can tell."""
        for part in parts:
            if part:
                self._send(b"%b%x\r\n%b\r\n" % (unsent, len(part), part) if chunked else unsent + part)
                unsent = b""
        if chunked or unsent:
            self._send(unsent + b"0\r\n\r\n" if chunked else unsent)

    def _send(self, data: bytes) -> None:
        self._client.settimeout(WRITE_SECONDS)
        # One `send` nearly always does it, at half the cost of gevent's `sendall`.
        sent = self._client.send(data)
        if sent < len(data):
            self._client.sendall(data[sent:])


def _head(status: str, headers: list[tuple[str, str]]) -> bytes:
    lines = [f"HTTP/1.1 {status}", _date_line(int(time.time())), *map(": ".join, headers), "\r\n"]
    head = "\r\n".join(lines)
    if not head.count("\r") == head.count("\n") == len(lines):
        raise ValueError("A header has a line break in it.")
    return head.encode("latin-1")


@lru_cache(maxsize=1)
def _date_line(second: int) -> str:
    return f"Date: {formatdate(second, usegmt=True)}"
