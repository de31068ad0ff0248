"""The limits on slow clients, and the clean stop, as hooks of gunicorn's gevent worker. It has no settings for them."""

import contextlib
import socket
import time
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary
from wsgiref.types import WSGIEnvironment

import gevent
from gunicorn.http.errors import InvalidHeader, ParseException

if TYPE_CHECKING:
    from flask import Response

BODY_SECONDS = 10
WRITE_SECONDS = 10
# A socket's timeout covers a whole write, so a long answer goes in pieces and a slow but steady reader gets it all.
PIECE_BYTES = 32 * 1024
# While stopping, how long a connection that has just been used still has to bring a request.
LAST_CALL_SECONDS = 1
# A client that sends without pause must not starve the others.
REQUESTS_IN_A_ROW = 8

_idle_since: WeakKeyDictionary[socket.socket, float] = WeakKeyDictionary()


class _TimedBody:
    """A body that must arrive whole in time. Whatever stops the reading is an OSError, as Werkzeug expects."""

    def __init__(self, body: Any) -> None:
        self._body = body
        self._give_up: float | None = None
        self._ended = False
        self.failed = False

    def read(self, size: int = -1) -> bytes:
        # gunicorn looks for a remainder after every request, and a timer costs more than the look.
        if self._ended:
            return b""
        self._give_up = self._give_up or time.monotonic() + BODY_SECONDS
        try:
            with gevent.Timeout(max(self._give_up - time.monotonic(), 0), TimeoutError):
                received: bytes = self._body.read(size)
        except (OSError, ParseException) as error:
            # gunicorn then ends the connection, as nobody knows where its next request starts.
            self.failed = True
            raise OSError from error
        self._ended = size < 0
        return received


def pre_request(_: object, request: Any) -> None:
    client = request.unreader.sock
    _idle_since.pop(client, None)
    client.settimeout(WRITE_SECONDS)
    # The application would see them joined by a comma, which a key may hold.
    if len({value for name, value in request.headers if name == "IDEMPOTENCY-KEY"}) > 1:
        raise InvalidHeader("IDEMPOTENCY-KEY")
    request.body = _TimedBody(request.body)


def post_request(_: object, request: Any, environ: WSGIEnvironment, response: Any) -> None:
    if response is None:
        return
    if response.should_close():
        # Closing on a client that is still sending would lose it the answer.
        with contextlib.suppress(OSError):
            while not request.body.failed and request.body.read(PIECE_BYTES):
                gevent.sleep(0)
    else:
        client = environ["gunicorn.socket"]
        client.settimeout(None)
        _idle_since[client] = time.monotonic()
        if request.req_number % REQUESTS_IN_A_ROW == 0:
            gevent.sleep(0)


def in_pieces(response: "Response") -> "Response":
    if isinstance(response.response, list) and sum(map(len, response.response)) > PIECE_BYTES:
        response.response = _pieces(response.get_data())
    return response


def _pieces(body: bytes) -> Iterable[bytes]:
    return (body[start : start + PIECE_BYTES] for start in range(0, len(body), PIECE_BYTES))


def hang_up_on_idle_clients() -> None:
    """gunicorn would wait for them as for requests in hand."""
    for client, since in list(_idle_since.items()):
        if time.monotonic() - since > LAST_CALL_SECONDS:
            # Through a copy, so that the waiting read sees an ordinary end. gevent would raise an error in it.
            with contextlib.suppress(OSError), client.dup() as copy:
                copy.shutdown(socket.SHUT_RD)
