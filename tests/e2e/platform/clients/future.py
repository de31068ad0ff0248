"""Reads answers from a later release through the generated client, and prints what it made of them as JSON."""

import json
import sys

import httpx
from spadille_client import AuthenticatedClient, models
from spadille_client.api.events import list_events
from spadille_client.api.games import get_game

answers = json.loads(sys.argv[1])


def answer(request: httpx.Request) -> httpx.Response:
    body = answers[request.url.path]
    return httpx.Response(body["status"] if "code" in body else 200, json=body)


client = AuthenticatedClient("http://spadille.invalid", "key", httpx_args={"transport": httpx.MockTransport(answer)})
page = list_events.sync("a", client=client)
game, problem = get_game.sync("a", client=client), get_game.sync("b", client=client)
assert isinstance(page, models.EventPage)
assert isinstance(game, models.Game)
assert isinstance(problem, models.Problem)
seen = [
    f"a table for {event.data.ante}"
    if isinstance(event, models.GameCreatedEvent)
    else f"skipped {event.type_} {event.version}"
    for event in page.items
]
print(json.dumps([*seen, game.variant, game.phase, problem.code]))
