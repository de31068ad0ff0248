"""The wallet that a platform keeps itself, reached over HTTP."""

import logging

from spadille.accounts.breaker import Breaker
from spadille.accounts.players import Players
from spadille.accounts.wallet import Transfer, WalletDown, WalletUnavailable
from spadille.accounts.wallet_calls import WalletCalls, wallet_message
from spadille.outbound import NoAnswer
from spadille.rules import Refusal

logger = logging.getLogger(__name__)


class PlatformWallet:
    """Only the status of an answer counts. Its body is the platform's business, and reaches no player and no log."""

    def __init__(self, calls: WalletCalls, players: Players, breaker: Breaker) -> None:
        self._calls = calls
        self._players = players
        self._breaker = breaker

    def debit(self, transfer: Transfer) -> None:
        player = self._players.get(transfer.player)
        if not player or not player.external_id:
            raise Refusal("wallet_refused", f"Only the platform's own players can stake {transfer.currency}.")
        if not self._breaker.admits(player.id):
            raise WalletDown("The platform's wallet is down, so the debit was not sent.")
        status = self._send("debit", transfer, player.external_id)
        if status == 402:
            raise Refusal("insufficient_funds", f"The wallet holds less than {transfer.amount} {transfer.currency}.")
        if 400 <= status < 500:
            logger.info("The platform's wallet refused debit %s with status %d.", transfer.transaction_id, status)
            raise Refusal(
                "wallet_refused", f"The wallet refused this stake with status {status}. Ask the platform why."
            )
        _require_done("debit", status)

    def credit(self, transfer: Transfer) -> None:
        self._give("credit", transfer)

    def rollback(self, debit: Transfer) -> None:
        player = self._players.get(debit.player)
        # Erasure waits for every stake under way, so this one began afterwards and its debit was never sent.
        if player and player.erased:
            return
        self._give("rollback", debit)

    def _give(self, kind: str, transfer: Transfer) -> None:
        player = self._players.get(transfer.player)
        if not player or not player.external_id:
            raise WalletUnavailable(f"Player {transfer.player} has no external id to send the {kind} to.")
        _require_done(kind, self._send(kind, transfer, player.external_id))

    def _send(self, kind: str, transfer: Transfer, external_id: str) -> int:
        try:
            status = self._calls.send(wallet_message(kind, transfer, external_id))
        except NoAnswer as error:
            self._breaker.note(transfer.player, answered=False)
            raise WalletUnavailable(f"The platform's wallet did not confirm the {kind}: {error}.") from None
        self._breaker.note(transfer.player, answered=status < 500)
        return status


def _require_done(kind: str, status: int) -> None:
    if not 200 <= status < 300:
        raise WalletUnavailable(f"The platform's wallet did not confirm the {kind}: it answered with status {status}.")
