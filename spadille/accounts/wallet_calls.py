"""The signed calls that a platform's wallet answers."""

from collections.abc import Sequence
from typing import Any

import orjson

from spadille import outbound
from spadille.accounts.wallet import Transfer

ANSWER_SECONDS = 3
MAX_PLAYER_CODE = 64
MAX_PLAYER_MESSAGE = 300


def wallet_message(kind: str, transfer: Transfer, external_id: str) -> dict[str, Any]:
    """The body of a debit, a credit or a rollback. For a rollback, `transfer` is the debit to undo."""
    message = {
        "type": kind,
        "transaction_id": transfer.transaction_id,
        "external_id": external_id,
        "game_id": transfer.game_id,
        "reason": transfer.reason,
        "amount": transfer.amount,
        "currency": transfer.currency,
    }
    if kind == "rollback":
        message |= {"transaction_id": transfer.rollback_id, "debit_id": transfer.transaction_id}
    return message


def close_message(game_id: str, player: str, external_id: str, currency: str) -> dict[str, Any]:
    return {
        "type": "close",
        "transaction_id": f"{game_id}:close:{player}",
        "external_id": external_id,
        "game_id": game_id,
        "currency": currency,
    }


class WalletCalls:
    def __init__(self, url: str, secrets: Sequence[str], ca_bundle: str = "") -> None:
        self._url = url
        self.secrets = secrets
        self._session = outbound.open_session(ca_bundle=ca_bundle)

    def send(self, message: dict[str, Any]) -> outbound.Answer:
        """Raises NoAnswer."""
        body = orjson.dumps(message)
        return self.post(message["type"], body, outbound.signed_headers(self.secrets, message["transaction_id"], body))

    def post(self, kind: str, body: bytes, headers: dict[str, str]) -> outbound.Answer:
        return outbound.post(self._session, f"{self._url}/{kind}", body, headers, ANSWER_SECONDS)
