"""The platform's side of a run: its wallet and its webhook receiver, on loopback."""

import json
import sys

from tests.chaos.proxy import LOSE_COMMAND, PASS
from tests.platform.wallets import SECRET, Server, Wallet

LEDGER_CURRENCY, OUTSIDE_CURRENCY = "CHIP", "USD"
ANNOUNCED = ("game_finished", "game_cancelled", "side_bets_settled")


class Outside(Server):
    """`judge(path, text)` is asked about each call, and answers as a proxy's judge does."""

    def __init__(self):
        self.wallet = Wallet()
        self.announced = set()
        self.mend()
        super().__init__(self._handle)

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
        status = self._hear(body) if request.path == "/webhook" else self.wallet.handle(request, body)
        return status if verdict == PASS else None

    def _hear(self, body):
        event = json.loads(body)["data"]
        self.announced.add((event["game_id"], event["version"]))
        return 200
