"""Plays a whole game of each variant through the generated client alone, and prints what happened as JSON."""

import json
import sys
import uuid
from typing import TypeVar

from spadille_client import AuthenticatedClient, models
from spadille_client.api.events import get_proof, list_events
from spadille_client.api.games import create_game, get_game, list_variants
from spadille_client.api.moves import ante, draw, pass_prompt, roll, start, vote
from spadille_client.api.platforms import list_transactions
from spadille_client.api.players import deposit, register_player
from spadille_client.types import UNSET

T = TypeVar("T")
url, platform_key = sys.argv[1:]
platform = AuthenticatedClient(url, platform_key)


def ok(answer: T | models.Problem | None) -> T:
    if answer is None or isinstance(answer, models.Problem):
        raise RuntimeError(answer)
    return answer


def join(name: str) -> tuple[str, AuthenticatedClient]:
    session = ok(register_player.sync(client=platform, body=models.NewPlayer(str(uuid.uuid4()), name)))
    ok(deposit.sync(session.id, client=platform, body=models.Funds(10_000, "USD"), idempotency_key="first"))
    return session.id, AuthenticatedClient(url, session.token)


def move(player: AuthenticatedClient, game_id: str) -> models.MoveResult:
    game = ok(get_game.sync(game_id, client=player))
    for action in game.actions:
        if action.name == models.ActionName.ROLL:
            return ok(roll.sync(game_id, client=player, body=models.Move(turn=game.turn.number)))
        if action.name == models.ActionName.DRAW:
            count = action.count.max_ if action.count else UNSET
            return ok(draw.sync(game_id, client=player, body=models.Draw(count=count)))
        if action.name == models.ActionName.VOTE and action.suspect:
            return ok(vote.sync(game_id, client=player, body=models.NewVote(action.suspect.one_of[0])))
    return ok(pass_prompt.sync(game_id, client=player))


def play(variant: models.NewGameVariant, players: dict[str, AuthenticatedClient]) -> dict[str, object]:
    table = models.NewGame(variant=variant, ante=100, currency="USD", max_players=len(players))
    game = ok(create_game.sync(client=platform, body=table))
    for player in players.values():
        game = ok(ante.sync(game.id, client=player)).game
    refusal = start.sync(game.id, client=platform)
    while game.status == models.GameStatus.PLAYING:
        game = move(players[game.waiting_for[0]], game.id).game
    while not game.settled:
        ok(list_events.sync(game.id, client=platform, after=game.version, wait=2))
        game = ok(get_game.sync(game.id, client=platform))

    events = ok(get_proof.sync(game.id, client=platform)).events
    listed = ok(list_transactions.sync(client=platform, game=game.id))
    return {
        "id": game.id,
        "refusal": isinstance(refusal, models.Problem) and refusal.code,
        "winners": [
            each for event in events if isinstance(event, models.GameFinishedEvent) for each in event.data.winners
        ],
        "paid": sum(row.amount for row in listed.items if row.type_ == models.PlatformTransactionType.CREDIT),
    }


seated = dict(map(join, ("Ann", "Bo", "Cleo", "Dev")))
variants = ok(list_variants.sync(client=platform)).items
print(json.dumps([play(models.NewGameVariant(variant.id), seated) for variant in variants]))
