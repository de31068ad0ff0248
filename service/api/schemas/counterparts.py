"""Whom a player's money came from and went to."""

from typing import Any

from marshmallow import fields

from service.api.schemas.fields import Answer, limit, response_field
from service.api.schemas.transactions import TimeSpan


def _money(description: str) -> fields.Field[Any]:
    metadata = {"description": f"{description} In minor units.", "format": "int64"}
    return fields.Integer(required=True, metadata=metadata)


class CounterpartSearch(TimeSpan):
    limit = limit(100, 1000)


class Counterpart(Answer):
    """What passed between the player and one other, in one currency."""

    EXAMPLE = {
        "player": "pz6r2t7vj3nc5ge",
        "name": "Bo",
        "external_id": "user-1043",
        "currency": "USD",
        "games": 12,
        "pot_won": 5500,
        "pot_lost": 500,
        "side_bets_won": 0,
        "side_bets_lost": 200,
        "net": 4800,
    }
    player = response_field(fields.String, "The other player's id.")
    name = response_field(fields.String, "Null once they are erased.", allow_none=True)
    external_id = response_field(fields.String, "Null for a guest or an erased player.", allow_none=True)
    currency = response_field(fields.String, "Of these amounts.")
    games = response_field(fields.Integer, "How many of the counted games they played together.")
    pot_won = _money("Won from them in pots.")
    pot_lost = _money("Lost to them in pots.")
    side_bets_won = _money("Won from them in side bets.")
    side_bets_lost = _money("Lost to them in side bets.")
    net = _money("All that was won from them, less all that was lost to them.")


class Counterparts(Answer):
    items = response_field(fields.List, "The largest `net` first, whether won or lost.", fields.Nested(Counterpart))
    count = response_field(fields.Integer, "How many there are, which may be more than `limit`.")
    games = response_field(fields.Integer, "How many games were counted.")
    unread_games = response_field(fields.Integer, "Games that were left out, as their logs are archived or damaged.")
    next_to = response_field(
        fields.String,
        "Null if the whole span was read. Otherwise send it as `to` for the earlier games, and add the answers up.",
        allow_none=True,
    )
