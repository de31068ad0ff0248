"""What a witness keeps of a game, and the only ways in which that may change."""

import secrets
from typing import NamedTuple

from werkzeug.exceptions import Conflict, NotFound


class Game(NamedTuple):
    seed: str
    calls: int = 0
    # Of the last call, or of the close.
    digest: str = ""
    closed: bool = False


def known(game: Game | None) -> Game:
    if game is None:
        raise NotFound("This witness has not opened that game.")
    return game


def opened(game: Game | None) -> Game:
    return game or Game(secrets.token_hex(32))


def called(game: Game | None, number: int, digest: str) -> Game:
    game = known(game)
    if game.closed:
        raise Conflict("The game is closed.")
    if number == game.calls and digest != game.digest:
        raise Conflict(f"Call {number} was answered for another digest.")
    if number not in (game.calls, game.calls + 1):
        raise Conflict(f"The next call is number {game.calls + 1}.")
    return game._replace(calls=number, digest=digest)


def closed(game: Game | None, digest: str) -> Game:
    game = known(game)
    if game.closed and digest != game.digest:
        raise Conflict("The game was closed with another digest.")
    return game._replace(digest=digest, closed=True)
