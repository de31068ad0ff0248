"""What one game's log owes to whom, worked out with none of the product's code."""

from collections import Counter, defaultdict
from datetime import datetime
from fractions import Fraction
from typing import NamedTuple

STAKES = ("ante_paid", "buy_back_paid", "side_bet_placed")


class Debt(NamedTuple):
    player: str
    amount: int
    at: float


def seconds(event):
    return datetime.fromisoformat(event["at"]).timestamp()


def is_bot(player):
    return player.startswith("bot-")


def debts(log):
    """From the stakes, the drawers and the winners. The log's own sums are not looked at."""
    in_pot, pools, owed = Counter(), defaultdict(list), []
    for event in log:
        kind, data, shares = event["type"], event["data"], {}
        if kind == "side_bet_placed":
            pools[data["pool"]].append(data)
        elif kind in STAKES:
            in_pot[data["player"]] += data["amount"]
        elif kind in ("player_left", "dare_taken"):
            shares = {data["player"]: log[0]["data"]["ante"]}
            in_pot.subtract(shares)
        elif kind == "side_bets_closed":
            shares = _pool_shares(pools.pop(data["pool"]), data["drawer"])
        elif kind == "game_finished":
            shares = _pot_shares(in_pot.total(), log[0]["data"]["options"]["rake_bps"], data["winners"])
        elif kind == "game_cancelled":
            shares = sum((Counter({bet["player"]: bet["amount"]}) for bets in pools.values() for bet in bets), in_pot)
        owed += [Debt(player, amount, seconds(event)) for player, amount in shares.items() if amount]
    return [debt for debt in owed if not is_bot(debt.player)]


def payments(log):
    """Each debt with its payout, or None; and the payouts that answer no debt."""
    payouts, paid = [event for event in log if event["type"] == "payout_completed"], []
    for debt in debts(log):
        payout = next((each for each in payouts if (each["data"]["player"], each["data"]["amount"]) == debt[:2]), None)
        if payout:
            payouts.remove(payout)
        paid.append((debt, payout))
    return paid, payouts


def _pot_shares(pot, rake_bps, winners):
    prize = pot - pot * rake_bps // 10_000
    return {winner: len(range(place, prize, len(winners))) for place, winner in enumerate(winners)}


def _pool_shares(bets, drawer):
    right = [bet for bet in bets if bet["on"] == drawer] or bets
    pool = sum(bet["amount"] for bet in bets)
    exact = [Fraction(pool * bet["amount"], sum(each["amount"] for each in right)) for bet in right]
    shares = Counter()
    for bet, share in zip(right, exact, strict=True):
        shares[bet["player"]] += int(share)
    for index in sorted(range(len(right)), key=lambda index: -(exact[index] % 1))[: pool - shares.total()]:
        shares[right[index]["player"]] += 1
    return shares
