"""One connection's requests, as llhttp parses them, within limits of size and time."""

import socket
from collections import deque
from functools import lru_cache
from time import monotonic
from urllib.parse import unquote
from wsgiref.types import WSGIEnvironment

import gevent
from httptools import HttpParserError, HttpParserUpgrade, HttpRequestParser

MAX_HEAD_BYTES = 32 * 1024
MAX_HEADERS = 100
MAX_UNANSWERED = 64
# How long a connection may sit idle, or take to send a request's head.
IDLE_SECONDS = 20
BODY_SECONDS = 10
RECEIVE_BYTES = 16 * 1024

_FRAMING = {"CONTENT_LENGTH": "Content-Length", "HTTP_TRANSFER_ENCODING": "Transfer-Encoding"}


class Malformed(OSError):
    """Its text is for the client and the log, so it never quotes the request."""


class Request:
    __slots__ = ("body", "environ", "has_ended", "has_head", "head_bytes", "headers", "keep_alive", "target")

    def __init__(self, environ: WSGIEnvironment) -> None:
        self.environ = environ
        self.target = b""
        self.headers = self.head_bytes = 0
        self.body = bytearray()
        self.has_head = self.has_ended = self.keep_alive = False


class Reader:
    """It is also `wsgi.input`. Whatever stops the reading is an OSError, and stops it for good."""

    def __init__(self, client: socket.socket, environ: WSGIEnvironment) -> None:
        self._client = client
        self._environ = environ | {"wsgi.input": self, "wsgi.input_terminated": True}
        self._parser = HttpRequestParser(self)
        # The first is being answered, and the last is being parsed.
        self._requests: deque[Request] = deque()
        # The parser keeps a header to itself until it is whole, however long that is.
        self._held_bytes = 0
        self.fault: OSError | None = None

    def next_request(self) -> Request:
        """As soon as its head has come."""
        if self._requests:
            # A client that sends without pause must not starve the others.
            gevent.sleep(0)
        give_up = monotonic() + IDLE_SECONDS
        while not (self._requests and self._requests[0].has_head):
            self._receive(give_up)
        return self._requests[0]

    def read(self, size: int = -1) -> bytes:
        request, give_up = self._requests[0], monotonic() + BODY_SECONDS
        while not request.has_ended and not 0 <= size <= len(request.body):
            self._receive(give_up)
        taken = bytes(request.body if size < 0 else request.body[:size])
        del request.body[: len(taken)]
        return taken

    def finish(self) -> None:
        """Skip the rest of the body. Closing on a client that is still sending would lose it the answer."""
        request, give_up = self._requests[0], monotonic() + BODY_SECONDS
        while not request.has_ended:
            request.body.clear()
            self._receive(give_up)
        self._requests.popleft()

    def _receive(self, give_up: float) -> None:
        if self.fault:
            raise self.fault
        try:
            if (seconds := give_up - monotonic()) <= 0:
                raise TimeoutError
            self._client.settimeout(seconds)
            if not (received := self._client.recv(RECEIVE_BYTES)):
                raise ConnectionResetError
            self._held_bytes += len(received)
            self._parse(received)
            if self._held_bytes > MAX_HEAD_BYTES:
                raise _too_long()
        except OSError as fault:
            # Raised only when more is needed: the requests before it are sound.
            self.fault = fault
        else:
            if len(received) == RECEIVE_BYTES:
                gevent.sleep(0)

    def _parse(self, received: bytes) -> None:
        while received:
            try:
                self._parser.feed_data(received)
                return
            except HttpParserUpgrade as upgrade:
                received = self._decline_upgrade() + received[upgrade.args[0] :]
            except HttpParserError as error:
                if isinstance(error.__context__, Malformed):
                    raise error.__context__ from None
                raise Malformed(f"The request is not sound HTTP: {error}.") from None

    def _decline_upgrade(self) -> bytes:
        """The parser takes all after an offer of HTTP/2 for HTTP/2. This head makes a new one read it as the body."""
        request = self._requests[-1]
        request.has_ended = False
        self._parser = HttpRequestParser(self)
        framing = [f"{name}: {request.environ[key]}\r\n" for key, name in _FRAMING.items() if key in request.environ]
        return f"POST / HTTP/1.1\r\n{''.join(framing)}\r\n".encode("latin-1")

    # What follows is called by the parser. Once a request has its head, nothing changes that, not even a trailer.

    def on_message_begin(self) -> None:
        if self._requests and not self._requests[-1].has_ended:
            return
        if len(self._requests) == MAX_UNANSWERED:
            raise Malformed(f"Send at most {MAX_UNANSWERED} requests on a connection before reading their answers.")
        self._requests.append(Request(self._environ.copy()))

    def on_url(self, part: bytes) -> None:
        self._requests[-1].target += part

    def on_header(self, name: bytes, value: bytes) -> None:
        request = self._requests[-1]
        if request.has_head:
            return
        request.headers += 1
        request.head_bytes += len(name) + len(value)
        if request.headers > MAX_HEADERS:
            raise Malformed(f"The request has over {MAX_HEADERS} headers.")
        # With an underscore it could pose as a header that a proxy sets.
        if b"_" not in name:
            key, text, environ = _key_for(name), value.rstrip(b" \t").decode("latin-1"), request.environ
            environ[key] = f"{environ[key]},{text}" if key in environ else text

    def on_headers_complete(self) -> None:
        request, self._held_bytes = self._requests[-1], 0
        if request.has_head:
            return
        if request.head_bytes + len(request.target) > MAX_HEAD_BYTES:
            raise _too_long()
        version, method = self._parser.get_http_version(), self._parser.get_method().decode()
        if version not in ("1.0", "1.1") or method == "CONNECT":
            raise Malformed("Send HTTP/1.1 or HTTP/1.0, and no CONNECT.")
        path, _, query = request.target.decode("latin-1").partition("?")
        if not path.startswith("/"):
            # A whole URL, as is sent to a proxy.
            path = "/" + path.partition("://")[2].partition("/")[2]
        request.environ.update(
            REQUEST_METHOD=method,
            PATH_INFO=unquote(path, "latin-1"),
            QUERY_STRING=query,
            SERVER_PROTOCOL=f"HTTP/{version}",
        )
        request.has_head, request.keep_alive = True, version == "1.1" and self._parser.should_keep_alive()

    def on_body(self, part: bytes) -> None:
        self._requests[-1].body += part
        self._held_bytes = 0

    def on_message_complete(self) -> None:
        self._requests[-1].has_ended = True


def _too_long() -> Malformed:
    return Malformed(f"The address and the headers are over {MAX_HEAD_BYTES} bytes.")


@lru_cache(maxsize=128)
def _key_for(name: bytes) -> str:
    key = name.decode("latin-1").upper().replace("-", "_")
    return key if key in ("CONTENT_LENGTH", "CONTENT_TYPE") else f"HTTP_{key}"
