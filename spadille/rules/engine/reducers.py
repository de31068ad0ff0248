"""What each event does to a state that the caller owns. Effects only record: they never judge or draw chance."""

from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from spadille.rules.cards import ACE
from spadille.rules.engine.state import Bet, ClosedPool, Debt, Players, SafeDraw, State
from spadille.rules.model import Event, Json, UnknownRules

Effect = Callable[[State, Event], None]
Key = TypeVar("Key")
Value = TypeVar("Value")


def apply(state: State, events: Iterable[Event]) -> None:
    effects = state.rules.engine.reducers
    for event in events:
        state.version, kind, state.updated_at, actor, automatic, data = event
        effect = effects.get(kind)
        if effect is None:
            raise UnknownRules("event type", kind)
        effect(state, event)
        if automatic and "player" in data:
            state.missed |= {data["player"]}
        elif actor in state.missed:
            state.missed -= {actor}


def nothing(state: State, event: Event) -> None:
    """For an event that only tells the players something."""


def without(mapping: Mapping[Key, Value], key: Key) -> dict[Key, Value]:
    rest = dict(mapping)
    rest.pop(key, None)
    return rest


def _plus(totals: Mapping[str, int], player: str, amount: int) -> dict[str, int]:
    return {**totals, player: totals.get(player, 0) + amount}


def _but(players: Players, player: str) -> Players:
    if player not in players:
        return players
    place = players.index(player)
    return players[:place] + players[place + 1 :]


def _owe(state: State, event: Event, payouts: list[Json], reason: str) -> None:
    won, debts = dict(state.won), {}
    for index, payout in enumerate(payouts):
        player, amount = payout["player"], payout["amount"]
        won[player] = won.get(player, 0) + amount
        if amount and player not in state.bots:
            debt = Debt(f"{state.id}:{event.version}:{index}", player, amount, reason, event.at)
            debts[debt.id] = debt
    state.won = won
    if debts:
        state.debts = {**state.debts, **debts}


def _add_to_pot(state: State, player: str, amount: int) -> None:
    state.pot += amount
    state.in_pot = _plus(state.in_pot, player, amount)
    state.staked = _plus(state.staked, player, amount)


def take_from_pot(state: State, event: Event) -> None:
    data = event.data
    state.pot -= data["amount"]
    state.in_pot = _plus(state.in_pot, data["player"], -data["amount"])
    _owe(state, event, [data], data["reason"])


def answered(state: State, event: Event) -> None:
    player = event.data["player"]
    state.waiting_for = _but(state.waiting_for, player)
    state.answered += (player,)


def paid_when_asked(state: State, event: Event) -> None:
    _add_to_pot(state, event.data["player"], event.data["amount"])
    state.paid += (event.data["player"],)
    answered(state, event)


def _ante_paid(state: State, event: Event) -> None:
    data = event.data
    if data["reason"] == "re_ante":
        paid_when_asked(state, event)
        return
    player = data["player"]
    _add_to_pot(state, player, data["amount"])
    state.still_in = state.seats = (*state.seats, player)
    state.client_seeds += (data["client_seed"],)
    state.sittings = _plus(state.sittings, player, 1)
    if data["bot"]:
        state.bots |= {player}


def _player_left(state: State, event: Event) -> None:
    player = event.data["player"]
    take_from_pot(state, event)
    state.client_seeds = tuple(s for p, s in zip(state.seats, state.client_seeds, strict=False) if p != player)
    state.still_in = state.seats = _but(state.seats, player)
    state.staked, state.won = without(state.staked, player), without(state.won, player)


def _game_started(state: State, event: Event) -> None:
    state.status, state.phase = "playing", "turn"
    state.dealer = event.data["dealer"]
    state.deadline = None


def _turn_started(state: State, event: Event) -> None:
    data = event.data
    if state.phase != "buy_back":  # A buy-back covers the turn that follows it.
        state.paid = ()
    state.turn = data["number"]
    state.phase = data["phase"]
    state.waiting_for = tuple(data["waiting_for"])
    state.deadline = data["deadline"]
    state.deadline_set_at = state.waiting_since = event.at
    state.cut = False
    state.roll = None
    state.answered = ()


def _deadline_extended(state: State, event: Event) -> None:
    state.deadline = event.data["deadline"]
    state.deadline_set_at = event.at


def _dealer_changed(state: State, event: Event) -> None:
    state.dealer = event.data["player"]


def deck_shuffled(state: State, event: Event) -> None:
    state.deck = tuple(event.data["order"])
    state.shuffles += 1


def _deck_cut(state: State, event: Event) -> None:
    position = event.data["position"]
    state.deck = state.deck[position:] + state.deck[:position]
    state.cut = True
    state.waiting_since = event.at


def cards_drawn(state: State, event: Event) -> None:
    state.last_draw = data = event.data
    cards = data["cards"]
    count = len(cards)
    state.deck = state.deck[count:]
    state.waiting_since = event.at
    if ACE in cards:
        state.pool += 1
    elif state.rules.sets_records:
        longest = state.longest_safe_draw
        if (longest is None or count > longest.count) and data["player"] not in state.bots:
            state.longest_safe_draw = SafeDraw(count, data["player"], event.at)


def _player_eliminated(state: State, event: Event) -> None:
    player = event.data["player"]
    state.still_in = _but(state.still_in, player)
    state.waiting_for = _but(state.waiting_for, player)
    state.out = {**state.out, player: event.data["cause"]}
    if player in state.jokers:
        state.jokers = without(state.jokers, player)


def _player_away(state: State, event: Event) -> None:
    player = event.data["player"]
    state.away |= {player}
    if not event.automatic:
        state.absences = _plus(state.absences, player, 1)
        if player in state.waiting_for:
            state.waiting_since = event.at


def _player_resumed(state: State, event: Event) -> None:
    state.away -= {event.data["player"]}


def _side_bet_placed(state: State, event: Event) -> None:
    data = event.data
    state.bets += (Bet(data["player"], data["on"], data["amount"]),)
    state.staked = _plus(state.staked, data["player"], data["amount"])


def _side_bets_closed(state: State, event: Event) -> None:
    state.closed_pools = {**state.closed_pools, event.data["pool"]: ClosedPool(event.data["drawer"], state.bets)}
    state.bets = ()


def _side_bets_settled(state: State, event: Event) -> None:
    state.closed_pools = without(state.closed_pools, event.data["pool"])
    _owe(state, event, event.data["payouts"], event.data["reason"])


def _end(state: State, status: str) -> None:
    state.status, state.phase = status, "over"
    state.waiting_for = state.answered = state.paid = ()
    state.deadline = None


def _game_finished(state: State, event: Event) -> None:
    _end(state, "finished")
    state.winners = tuple(event.data["winners"])
    state.rake = event.data["rake"]
    _owe(state, event, event.data["payouts"], "win")


def _game_cancelled(state: State, event: Event) -> None:
    _end(state, "cancelled")
    state.cancel_reason = event.data["reason"]
    if event.data.get("voided"):
        state.voided = state.at_stake()
    state.pot, state.bets = 0, ()
    _owe(state, event, event.data["refunds"], "refund")


def debt_paid(state: State, payout: Json) -> str:
    """A player's copy of the log has no transaction ids, so there the oldest debt that fits is meant."""
    if "transaction_id" in payout:
        return str(payout["transaction_id"])
    paid = payout["player"], payout["amount"], payout["reason"]
    return next((debt.id for debt in state.debts.values() if (debt.player, debt.amount, debt.reason) == paid), "")


def _payout_completed(state: State, event: Event) -> None:
    state.debts = without(state.debts, debt_paid(state, event.data))


def _rematch_opened(state: State, event: Event) -> None:
    state.rematch = event.data["game_id"]


COMMON_EFFECTS: Mapping[str, Effect] = {
    "ante_paid": _ante_paid,
    "player_left": _player_left,
    "game_started": _game_started,
    "turn_started": _turn_started,
    "deadline_extended": _deadline_extended,
    "dealer_changed": _dealer_changed,
    "deck_shuffled": deck_shuffled,
    "deck_cut": _deck_cut,
    "cards_drawn": cards_drawn,
    "player_passed": answered,
    "player_eliminated": _player_eliminated,
    "player_away": _player_away,
    "player_resumed": _player_resumed,
    "side_bet_placed": _side_bet_placed,
    "side_bets_closed": _side_bets_closed,
    "side_bets_settled": _side_bets_settled,
    "game_finished": _game_finished,
    "game_cancelled": _game_cancelled,
    "payout_completed": _payout_completed,
    "rematch_opened": _rematch_opened,
}
