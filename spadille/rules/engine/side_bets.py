"""Those who are out bet on who draws the Ace next."""

from collections import Counter

from spadille.rules.commands import NewSideBet, Settle
from spadille.rules.engine.guards import Denial
from spadille.rules.engine.play import IN_PLAY, Play, Rule, payouts
from spadille.rules.engine.state import ClosedPool, State
from spadille.rules.events import SideBetPlaced, SideBetsSettled
from spadille.rules.limits import MAX_AMOUNT, MAX_BETS_PER_PLAYER_PER_POOL
from spadille.rules.model import Json, Refusal, invalid

FEWEST_CARDS = 26


def why_closed(state: State) -> str | None:
    if state.table.max_side_bet == 0:
        return "This table takes no side bets."
    if state.phase != "turn" or len(state.still_in) < 2:
        return "Bets are taken during turns, while at least two players are in."
    if len(state.deck) < FEWEST_CARDS:
        return f"Bets close with fewer than {FEWEST_CARDS} cards left. Wait for the next shuffle."
    return None


def _room(state: State, player: str) -> int:
    most = state.table.max_side_bet
    if most is None:
        return MAX_AMOUNT
    return most - sum(bet.amount for bet in state.bets if bet.player == player)


def _may_bet(state: State, actor: str) -> Denial | None:
    if actor not in state.out:
        return "still_in", "Only players who are out can bet."
    if reason := why_closed(state):
        return "betting_closed", reason
    if not _room(state, actor):
        return "stake_limit", "You have bet all that this table allows in one pool. Wait for the next."
    if sum(bet.player == actor for bet in state.bets) >= MAX_BETS_PER_PLAYER_PER_POOL:
        return "limit_reached", f"You have {MAX_BETS_PER_PLAYER_PER_POOL} bets in this pool. Wait for the next."
    return None


def _choices(state: State, actor: str) -> Json:
    return {"on": {"one_of": list(state.still_in)}, "amount": {"min": 1, "max": _room(state, actor)}}


def _check(play: Play, actor: str, move: NewSideBet) -> None:
    state = play.state
    if state.table.max_side_bet and move.amount > (room := _room(state, actor)):
        raise Refusal(
            "stake_limit",
            f"Your bets in one pool can total {state.table.max_side_bet}, which leaves room for {room}.",
        )
    if move.on not in state.seats:
        raise invalid("Bet on the id of a player at this table.", "on")


def _bet(play: Play, player: str, move: NewSideBet) -> None:
    if move.on in play.state.out:
        raise invalid("That player is out. Bet on one who is still in.", "on")
    play.act(SideBetPlaced(player, move.on, move.amount, "side_bet", play.state.pool, play.debit_id(move.amount)))


def share_out(pool: ClosedPool, matched: bool) -> dict[str, int]:
    """What each player gets: the right bets share the pool by largest remainder, or else all bets go back."""
    sharing = [bet for bet in pool.bets if bet.on == pool.drawer] or pool.bets
    backed = sum(bet.amount for bet in sharing)
    returned = _unmatched(pool, backed) if matched else {}
    total = sum(bet.amount for bet in pool.bets) - sum(returned.values())
    shares = [divmod(total * bet.amount, backed) for bet in sharing]
    odd_units = total - sum(floor for floor, _ in shares)
    # The sort is stable, so the earlier of two equal remainders comes first.
    rounded_up = set(sorted(range(len(shares)), key=lambda index: -shares[index][1])[:odd_units])
    amounts: dict[str, int] = {}
    for index, bet in enumerate(sharing):
        amounts[bet.player] = amounts.get(bet.player, 0) + shares[index][0] + (index in rounded_up)
    for player, amount in returned.items():
        amounts[player] = amounts.get(player, 0) + amount
    return amounts


def _unmatched(pool: ClosedPool, backed: int) -> dict[str, int]:
    """How far each player's wrong bets, together, go beyond the total of the right ones."""
    wrong = Counter[str]()
    for bet in pool.bets:
        if bet.on != pool.drawer:
            wrong[bet.player] += bet.amount
    return {player: amount - backed for player, amount in wrong.items() if amount > backed}


def settle(play: Play, chore: Settle) -> None:
    if pool := play.state.closed_pools.get(chore.pool):
        won = any(bet.on == pool.drawer for bet in pool.bets)
        shares = payouts(share_out(pool, play.state.table.matched_bets))
        play.emit(SideBetsSettled(chore.pool, pool.drawer, shares, "side_bet_win" if won else "refund"))


SIDE_BET = Rule(NewSideBet, IN_PLAY, _bet, guard=_may_bet, choices=_choices, check=_check)
