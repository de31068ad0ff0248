"""The platform signs its users in and opens a table for them, and they play."""

import random
import secrets
import sqlite3
from typing import Any

from books import CURRENCY, Books
from client import Client

ANTE = 500
TOKEN_SECONDS = 600
SETTINGS = {
    "ante": ANTE,
    "currency": CURRENCY,
    "options": {"rake_bps": 250},
    # Together, these leave friends little to gain by rigging a side bet.
    "max_draw": 3,
    "matched_bets": True,
    "max_side_bet": 100,
    # It comes back with each wallet call.
    "metadata": {"brand": "harbour"},
}


class Player(Client):
    """A user, signed in. A real platform hands the token to their browser, which makes the moves."""

    def __init__(self, platform: Client, user: sqlite3.Row) -> None:
        session = platform.post("/v1/players", external_id=user["id"], name=user["name"], expires_in=TOKEN_SECONDS)
        super().__init__(platform.url, session["token"])
        self.id: str = session["id"]

    def ante(self, game_id: str) -> None:
        self.post(f"/v1/games/{game_id}/ante", client_seed=secrets.token_urlsafe(16))

    def draw(self, game: dict[str, Any]) -> Any:
        count = random.randint(1, min(game["max_draw"], game["cards_left"]))
        return self.post(f"/v1/games/{game['id']}/draw", count=count, turn=game["turn"]["number"])


def sign_in(platform: Client, books: Books) -> dict[str, Player]:
    """By the platform's own user id."""
    return {user["id"]: Player(platform, user) for user in books.users()}


def open_for(platform: Client, players: dict[str, Player]) -> str:
    """A table for these players alone. Each ante is a debit, and the last one starts the game."""
    reserved = [player.id for player in players.values()]
    seats = {"reserved": reserved, "min_players": len(reserved), "max_players": len(reserved)}
    return str(platform.post("/v1/games", **SETTINGS, **seats)["id"])


def play(platform: Client, players: dict[str, Player], game_id: str) -> None:
    game = platform.get(f"/v1/games/{game_id}")
    names = {seat["id"]: seat["name"] for seat in game["players"]}
    while game["status"] == "playing":
        [mover] = (player for player in players.values() if player.id in game["waiting_for"])
        result = mover.draw(game)
        if "AS" in result["events"][0]["data"]["cards"]:
            print(f"  {names[mover.id]} turns the Ace on turn {game['turn']['number']}, and is out.")
        game = result["game"]
    print(f"{names[game['winners'][0]]} wins the pot of {game['pot']}, less a rake of {game['rake']}.")
