"""Signed calls to other people's servers, which may be slow, broken or endless."""

import os
import socket
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any, NamedTuple

import requests
from requests.adapters import HTTPAdapter
from standardwebhooks import Webhook
from urllib3 import HTTPConnectionPool, HTTPSConnectionPool
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.exceptions import HTTPError, NameResolutionError

MAX_ANSWER_BYTES = 4096
KEPT_CONNECTIONS = 32

# Given a host, a port and the seconds that it may take, gives a connected socket.
Connect = Callable[[str, int, float], socket.socket]


class Answer(NamedTuple):
    status: int
    body: bytes


class NoAnswer(Exception):
    """The server may or may not have acted. The message never holds the address, which may hold a password."""


def signed_headers(secrets: Sequence[str], message_id: str, body: bytes, at: datetime | None = None) -> dict[str, str]:
    """Standard Webhooks headers with one signature for each secret, so that a receiver may know any one of them."""
    at = at or datetime.now(UTC)
    return {
        "content-type": "application/json",
        "webhook-id": message_id,
        "webhook-timestamp": str(int(at.timestamp())),
        "webhook-signature": " ".join(Webhook(secret).sign(message_id, at, body.decode()) for secret in secrets),
    }


def open_session(connect: Connect | None = None) -> requests.Session:
    """A session for `post`, which threads may share. `connect` opens its sockets, and may raise NoAnswer to refuse."""
    session = requests.Session()
    session.verify = os.environ.get("REQUESTS_CA_BUNDLE") or True
    adapter = HTTPAdapter(pool_maxsize=KEPT_CONNECTIONS)
    adapter.poolmanager.pool_classes_by_scheme = _pool_classes(connect)
    session.mount("http://", adapter)
    session.mount("https://", adapter)
    return session


def post(session: requests.Session, url: str, body: bytes, headers: Mapping[str, str], seconds: float) -> Answer:
    """POST once. Gives the status and the start of the body within `seconds` in all, or raises NoAnswer."""
    exchange = _Exchange(seconds)
    # A socket's timeout starts again with each byte and does not cover name lookup, so the caller waits on
    # a thread instead. Under gevent that thread is a greenlet.
    thread = threading.Thread(target=exchange.run, args=(session, url, body, headers), daemon=True)
    thread.start()
    thread.join(seconds)
    outcome = exchange.outcome
    if outcome is None:
        exchange.hang_up()
        raise NoAnswer(f"no answer within {seconds:g} seconds")
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


class _Exchange:
    """One request and its answer."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.outcome: Answer | Exception | None = None
        self._socket: socket.socket | None = None
        self._hung_up = False

    def run(self, session: requests.Session, url: str, body: bytes, headers: Mapping[str, str]) -> None:
        _current.set(self)
        try:
            request = requests.Request("POST", url, {"user-agent": "Spadille", **headers}, data=body).prepare()
            # Straight to the adapter: the session would add cookies, proxies and netrc, and read redirects whole.
            adapter = session.get_adapter(url)
            with adapter.send(request, stream=True, timeout=self.seconds, verify=session.verify or True) as response:
                self.outcome = Answer(response.status_code, response.raw.read(MAX_ANSWER_BYTES, decode_content=False))
        except (OSError, HTTPError, ValueError) as error:
            self.outcome = NoAnswer(self._describe(error))
        except Exception as error:
            self.outcome = error

    def uses(self, connected: socket.socket | None) -> None:
        self._socket = connected
        if self._hung_up:
            raise TimeoutError

    def hang_up(self) -> None:
        """Wake the thread, so that a server that trickles bytes cannot keep it for ever."""
        self._hung_up = True
        if self._socket:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)

    def _describe(self, error: BaseException | None) -> str:
        while error:
            match error:
                case requests.exceptions.SSLError():
                    return "the TLS handshake or certificate was not accepted"
                case socket.gaierror() | NameResolutionError():
                    return "the host's name was not found"
                case ConnectionRefusedError():
                    return "the connection was refused"
                case TimeoutError() | requests.Timeout():
                    return f"no answer within {self.seconds:g} seconds"
                case requests.exceptions.InvalidURL():
                    return "the address is not valid"
            error = error.__cause__ or error.__context__
        return "the connection failed before a whole HTTP answer came"


_current: ContextVar[_Exchange] = ContextVar("exchange")


def _pool_classes(connect: Connect | None) -> dict[str, Any]:
    """urllib3's pools, with connections that tell the exchange which socket it is waiting on."""

    class Connection(HTTPConnection):
        def _new_conn(self) -> socket.socket:
            exchange = _current.get()
            connected = connect(self.host, self.port, exchange.seconds) if connect else super()._new_conn()
            self.sock = connected
            exchange.uses(connected)
            return connected

        def getresponse(self) -> Any:
            _current.get().uses(self.sock)
            return super().getresponse()

    class SecureConnection(Connection, HTTPSConnection):
        pass

    class Pool(HTTPConnectionPool):
        ConnectionCls = Connection

    class SecurePool(HTTPSConnectionPool):
        ConnectionCls = SecureConnection

    return {"http": Pool, "https": SecurePool}
