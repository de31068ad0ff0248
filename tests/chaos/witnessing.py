"""The way to a run's witness, and its faults."""

import contextlib
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import requests

from tests.chaos.proxy import LOSE_COMMAND, PASS


def forged(answer):
    """With one digit of its signature changed, if it has one."""
    fields = json.loads(answer)
    if signature := fields.get("signature"):
        fields["signature"] = f"{int(signature[0], 16) ^ 1:x}{signature[1:]}"
    return json.dumps(fields).encode()


class WitnessProxy(ThreadingHTTPServer):
    """`judge(path)` is asked about each call for a share, and answers as a proxy's judge does."""

    request_queue_size = 128

    def __init__(self, witness):
        self.witness = witness
        self.mend()
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def mend(self):
        self.judge = lambda path: PASS
        self.delay_seconds, self.forging = 0, False

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        proxy = self.server
        # Either end may be killed at any moment.
        with contextlib.suppress(OSError, ValueError, requests.RequestException):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            verdict = proxy.judge(self.path) if self.path.endswith("/calls") else PASS
            if verdict == LOSE_COMMAND:
                return
            time.sleep(proxy.delay_seconds)
            answer = proxy.witness.send(self.command, self.path, json.loads(body) if self.command == "POST" else None)
            if verdict == PASS:
                self.send_response(answer.status_code)
                self.end_headers()
                self.wfile.write(forged(answer.content) if proxy.forging else answer.content)

    do_GET = do_POST

    def log_message(self, *_):
        pass
