"""The body of each move, and the answer that all share."""

from marshmallow import fields

from service.contract.fields import MAX_COUNT, Answer, Body, Reference, amount, matching, one_of, opaque, said, whole
from service.contract.games import MAX_SEATS
from service.contract.holds import wallet_checked
from service.contract.views import Game


class Move(Body):
    """A move with nothing to choose."""

    EXAMPLE = {"turn": 17}
    turn = whole(
        0, MAX_COUNT, "The `turn.number` that the player saw. If play has moved on, the answer is `stale_turn`."
    )


class Ante(Move):
    EXAMPLE = {"client_seed": "k7Qm2xw9Zp4Tn1Bc"}
    client_seed = matching(
        "^[A-Za-z0-9_-]{0,64}$",
        "up to 64 letters, digits, _ and -",
        "Mixed into every shuffle. Send a random one, so that the house cannot have chosen the cards.",
    )
    invite = opaque("For a private table.")


class Cut(Move):
    EXAMPLE = {"position": 20, "turn": 17}
    position = whole(1, MAX_COUNT, "How many cards go from the top to the bottom.", required=True)


class Draw(Move):
    EXAMPLE = {"count": 3, "turn": 17}
    count = whole(1, MAX_COUNT, "How many cards; 1 by default. Leave it out where the die or the game fixes it.")
    prefer = one_of(("AH", "AC"), "In Yonac, the held Ace that a Joker takes first; `AH` by default.")


class NewVote(Move):
    EXAMPLE = {"suspect": "pk3m7q2xw5hd4ab", "turn": 17}
    suspect = opaque("Who you think will be the final suspect.", required=True)


class NewSideBet(Body):
    EXAMPLE = {"on": "pk3m7q2xw5hd4ab", "amount": 25, "pool": 2}
    on = opaque("Who you think will draw the Ace next.", required=True)
    amount = amount(1, "The stake.", required=True)
    pool = whole(
        0, MAX_COUNT, "The `side_bets.number` that the player saw. If it has changed, the answer is `stale_turn`."
    )


class Cancel(Body):
    EXAMPLE = {"reason": "dispute"}
    reason = matching(
        "^[a-z][a-z0-9_]{0,31}$", "a code of up to 32 small letters, digits and _", "A code, not free text."
    )
    wallet_checked = wallet_checked()


class Bots(Body):
    EXAMPLE = {"count": 3}
    count = whole(1, MAX_SEATS, "How many bots to seat.", load_default=1)


class MoveResult(Answer):
    events = said(fields.List, "What the move caused, its own event first.", Reference("Event"))
    game = said(fields.Nested, "The table now.", Game)
