"""The platform's side of a run: its wallet and its webhook receiver, on loopback."""

import json
import sys
import time

from tests.chaos.proxy import LOSE_COMMAND, PASS
from tests.harness.wallets import SECRET, Server, Wallet

LEDGER_CURRENCY, OUTSIDE_CURRENCY = "CHIP", "USD"
INTERIM_SECONDS = 0.5
ANNOUNCED = ("game_finished", "game_cancelled", "side_bets_settled")


class Inbox:
    """What the platform has heard."""

    def __init__(self):
        self.announced, self.webhook_ids = set(), set()
        self.began_at = time.time()

    def hear(self, webhook_id, body):
        event = json.loads(body)["data"]
        self.announced.add((event["game_id"], event["version"]))
        self.webhook_ids.add((webhook_id, (event["game_id"], event["version"], event["type"], event["at"])))
        return 200


class Outside(Server, Inbox):
    """`judge(path, text)` is asked about each call, and answers as a proxy's judge does."""

    def __init__(self):
        self.wallet = Wallet()
        # The 1xx that the wallet sends a moment before each answer, if any.
        self.interim_status = None
        self.mend()
        Inbox.__init__(self)
        Server.__init__(self, self._handle)

    def mend(self):
        self.judge = lambda path, text: PASS

    def settings(self, path="/wallet"):
        return {"WALLET_URL": self.url + path, "WALLET_SECRET": SECRET, "WEBHOOK_ALLOW": "127.0.0.1/32"}

    def subscription(self):
        return {"url": f"{self.url}/webhook", "types": list(ANNOUNCED)}

    def handle_error(self, *details):
        """Killed callers reset their connections, which is no news."""
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(*details)

    def _handle(self, request, body):
        # A caller that is killed may have sent half a request.
        if len(body) < int(request.headers["Content-Length"]):
            return None
        verdict = self.judge(request.path, body.decode())
        if verdict == LOSE_COMMAND:
            return None
        if request.path == "/webhook":
            status = self.hear(request.headers["webhook-id"], body)
        else:
            self._send_interim(request)
            status = self.wallet.handle(request, body)
        return status if verdict == PASS else None

    def _send_interim(self, request):
        if status := self.interim_status:
            request.send_response_only(status)
            request.end_headers()
            time.sleep(INTERIM_SECONDS)
