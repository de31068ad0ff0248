"""One round: the platform seats its users, and they play."""

import random
import secrets

from books import CURRENCY, Books
from client import Client

ANTE = 500
RAKE_BPS = 250
LARGEST_DRAW = 8


def sign_in(platform: Client, books: Books) -> dict[str, Client]:
    """By Spadille's player id. A real platform hands each token to its user's browser, which makes the moves."""
    sessions = [platform.post("/v1/players", external_id=user["id"], name=user["name"]) for user in books.users()]
    return {session["id"]: Client(platform.url, session["token"]) for session in sessions}


def seat(platform: Client, players: dict[str, Client]) -> str:
    """Open a table for these players alone. Each ante is a debit, and the last one starts the game."""
    game = platform.post(
        "/v1/games",
        ante=ANTE,
        currency=CURRENCY,
        options={"rake_bps": RAKE_BPS},
        reserved=list(players),
        max_players=len(players),
    )
    for player in players.values():
        player.post(f"/v1/games/{game['id']}/ante", client_seed=secrets.token_urlsafe(16))
    return str(game["id"])


def play(platform: Client, players: dict[str, Client], game_id: str) -> None:
    game = platform.get(f"/v1/games/{game_id}")
    names = {seat["id"]: seat["name"] for seat in game["players"]}
    while game["status"] == "playing":
        mover = game["waiting_for"][0]
        count = random.randint(1, min(LARGEST_DRAW, game["cards_left"]))
        result = players[mover].post(f"/v1/games/{game_id}/draw", count=count, turn=game["turn"]["number"])
        cards, game = result["events"][0]["data"]["cards"], result["game"]
        print(f"  {names[mover]} draws {' '.join(cards)}{' and is out' if 'AS' in cards else ''}")
    print(f"{names[game['winners'][0]]} wins the pot of {game['pot']}, less a rake of {game['rake']}.")
