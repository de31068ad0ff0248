"""A platform's end of a webhook, on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from standardwebhooks import Webhook

from tests.harness.processes import eventually

LOOPBACK = "127.0.0.1/32"


class Received(NamedTuple):
    headers: dict
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)

    def verified(self, secret):
        return Webhook(secret).verify(self.body, self.headers)


class Receiver(ThreadingHTTPServer):
    """It answers with `status` and `answer_headers`, and only while `answering` is set."""

    request_queue_size = 256

    def __init__(self, status=204):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.status, self.answer_headers, self.received = status, {}, []
        self.answering = threading.Event()
        self.answering.set()
        self.url = f"http://127.0.0.1:{self.server_port}/hook"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def wait_for(self, count):
        eventually(lambda: len(self.received) >= count)
        return list(self.received)

    def handle_error(self, *_):
        """A sender that hangs up is part of several tests."""

    def close(self):
        self.answering.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body, status = self.rfile.read(int(self.headers.get("Content-Length", 0))), self.server.status
        self.server.received.append(Received({name.lower(): value for name, value in self.headers.items()}, body))
        self.server.answering.wait()
        self.send_response(status)
        for name, value in self.server.answer_headers.items():
            self.send_header(name, value)
        self.end_headers()

    do_GET = do_POST

    def log_message(self, *_):
        pass
