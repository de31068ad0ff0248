"""One command being decided: the events so far, and the state that they lead to."""

from collections.abc import Iterable, Mapping

from spadille.rules import chance
from spadille.rules.cards import Cards
from spadille.rules.engine.reducers import apply
from spadille.rules.engine.state import Players, State
from spadille.rules.model import TABLE, Command, Event, Json


def payouts(amounts: Mapping[str, int]) -> list[Json]:
    return [{"player": player, "amount": amount} for player, amount in amounts.items() if amount]


class Play:
    __slots__ = ("actor", "at", "automatic", "command", "events", "presence", "state")

    def __init__(self, state: State, command: Command) -> None:
        self.state = state.copy()
        self.command = command
        self.at = max(command.at, state.updated_at)  # Servers' clocks differ, but a log never runs backwards.
        self.actor = command.actor
        self.automatic = False
        self.presence: tuple[str, str] | None = None  # (event type, player), to follow the move's own event
        self.events: list[Event] = []

    def act(self, kind: str, data: Json) -> None:
        """Records what the mover did."""
        if self.command.by is not None:
            data["by"] = self.command.by
        self._record(kind, self.actor, self.automatic, data)
        if self.presence:
            kind, player = self.presence
            self.presence = None
            self._record(kind, self.actor, self.automatic, {"player": player})

    def emit(self, kind: str, data: Json) -> None:
        """Records what follows from a move."""
        self._record(kind, TABLE, False, data)

    def _record(self, kind: str, actor: str, automatic: bool, data: Json) -> None:
        event = Event(self.state.version + 1, kind, self.at, actor, automatic, data)
        self.events.append(event)
        apply(self.state, (event,))

    def stake(self, kind: str, data: Json) -> None:
        """Records a move that pays money in."""
        if data["amount"] and not data.get("bot") and self.command.transaction_id is not None:
            data["transaction_id"] = self.command.transaction_id
        self.act(kind, data)

    def key(self) -> bytes:
        return chance.game_key(bytes.fromhex(self.state.server_seed), self.state.id, self.state.client_seeds)

    def shuffle(self, cards: Cards) -> None:
        passes = self.state.rules.passes
        order = chance.shuffle(self.key(), self.state.shuffles + 1, cards, passes)
        self.emit("deck_shuffled", {"size": len(order), "passes": passes, "order": order})

    def wait_for(self, players: Iterable[str], phase: str = "turn") -> None:
        state = self.state
        deadline = self.at + 1000 * state.table.turn_seconds
        self.emit(
            "turn_started",
            {"number": state.turn + 1, "phase": phase, "waiting_for": list(players), "deadline": deadline},
        )

    def pass_left(self, player: str) -> None:
        self.wait_for((self.state.left_of(player),))

    def draw(self, player: str, count: int, cards: Cards, **choices: str) -> None:
        """Records a draw as the mover's own, and closes the side bets if it turned the Ace."""
        pool = self.state.pool
        self.act("cards_drawn", {"player": player, "count": count, "cards": list(cards), **choices})
        if self.state.pool != pool:
            self.close_bets(player)

    def turn_card(self, player: str) -> str:
        """The table turns the top card for a player."""
        card = self.state.deck[0]
        self.emit("cards_drawn", {"player": player, "count": 1, "cards": [card]})
        return card

    def close_bets(self, drawer: str) -> None:
        """Follows the draw of the Ace, which has already moved the pool's number on."""
        if self.state.bets:
            self.emit("side_bets_closed", {"pool": self.state.pool - 1, "drawer": drawer})

    def eliminate(self, player: str, cause: str) -> None:
        self.emit("player_eliminated", {"player": player, "cause": cause})

    def make_dealer(self, player: str) -> None:
        if self.state.dealer != player:
            self.emit("dealer_changed", {"player": player})

    def finish(self, winners: Players) -> None:
        """Shares the pot among winners given in seat order; odd units go to the first of them."""
        state = self.state
        rake = state.pot * state.table.options["rake_bps"] // 10_000
        share, odd = divmod(state.pot - rake, len(winners))
        amounts = {winner: share + (place < odd) for place, winner in enumerate(winners)}
        self.emit(
            "game_finished",
            {
                "winners": list(winners),
                "pot": state.pot,
                "rake": rake,
                "payouts": payouts(amounts),
                "server_seed": state.server_seed,
            },
        )

    def cancel(self, reason: str | None) -> None:
        state = self.state
        amounts = state.at_stake()
        self.act("game_cancelled", {"reason": reason, "refunds": payouts(amounts), "server_seed": state.server_seed})
