"""One connection's answers, each in as few writes as can be."""

import os
import socket
import time
from collections.abc import Iterable
from email.utils import formatdate
from functools import lru_cache

# How long one write to a client may block.
WRITE_SECONDS = 10
# Its key in a request's environ.
WRITER = "spadille.writer"


class Writer:
    def __init__(self, client: socket.socket) -> None:
        self._client = client
        self._unsent = b""
        self._chunked = False

    def answer(
        self, status: str, headers: list[tuple[str, str]], parts: Iterable[bytes] = (), *, chunked: bool = False
    ) -> None:
        """If `parts` fails, the end is never written, so the client can tell."""
        if chunked:
            headers.append(("Transfer-Encoding", "chunked"))
        self._unsent, self._chunked = _head(status, headers), chunked
        for part in parts:
            self._send(part)
        if chunked:
            self._unsent += b"0\r\n\r\n"
        self._send(b"")

    def offer(self, part: bytes) -> bool:
        """Add to the answer without waiting. If False, some is left, and goes out ahead of the answer's next part."""
        self._unsent += b"%x\r\n%b\r\n" % (len(part), part) if self._chunked and part else part
        if self._unsent:
            try:
                # Under gevent the socket itself never blocks, and this costs far less than its `sendall`.
                self._unsent = self._unsent[os.write(self._client.fileno(), self._unsent) :]
            except OSError:
                return False
        return not self._unsent

    def send_ahead_at_most(self, size: int) -> None:
        self._client.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, size)

    def hung_up(self) -> bool:
        """A client that has gone is otherwise noticed only at the next write."""
        timeout = self._client.gettimeout()
        try:
            self._client.settimeout(0)
            return self._client.recv(1, socket.MSG_PEEK) == b""
        except BlockingIOError:
            return False
        except OSError:
            return True
        finally:
            self._client.settimeout(timeout)

    def _send(self, part: bytes) -> None:
        if not self.offer(part):
            unsent, self._unsent = self._unsent, b""
            self._client.settimeout(WRITE_SECONDS)
            self._client.sendall(unsent)


def _head(status: str, headers: list[tuple[str, str]]) -> bytes:
    lines = [f"HTTP/1.1 {status}", _date_line(int(time.time())), *map(": ".join, headers), "\r\n"]
    head = "\r\n".join(lines)
    if not head.count("\r") == head.count("\n") == len(lines):
        raise ValueError("A header has a line break in it.")
    return head.encode("latin-1")


@lru_cache(maxsize=1)
def _date_line(second: int) -> str:
    return f"Date: {formatdate(second, usegmt=True)}"
