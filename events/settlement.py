"""Money on its way out. Every step may run twice, or be cut short, with the same result."""

from collections.abc import Mapping

from events.commands import Commands
from events.games import Games
from events.stakes import wallet_named
from spadille.accounts.wallet import Transfer, Wallet
from spadille.rules import TABLE, Command


class Settlement:
    def __init__(self, games: Games, commands: Commands, wallets: Mapping[str, Wallet]) -> None:
        self._games = games
        self._commands = commands
        self._wallets = wallets

    def share_pool(self, game_id: str, pool: int) -> None:
        """Turn a decided pool of side bets into debts."""
        self._commands.submit(game_id, Command("settle", TABLE, {"pool": pool}, 0))

    def pay(self, debt_id: str) -> None:
        state = self._games.load(debt_id.partition(":")[0]).state
        if debt := state.debts.get(debt_id):
            transfer = Transfer(debt.id, debt.player, state.id, debt.reason, debt.amount, state.table.currency)
            wallet_named(self._wallets, state.table.wallet).credit(transfer)
            self._commands.submit(state.id, Command("record_payout", TABLE, {"debt": debt.id}, 0))
