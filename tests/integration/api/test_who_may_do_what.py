"""Every route against every kind of caller."""

import socket
import uuid

import pytest

from spadille.ids import digest
from tests.harness.client import Client
from tests.harness.contract import spec
from tests.harness.deployment import Deployment
from tests.harness.processes import eventually

# The table is a public one for CHIP, opened by `host`, where `self` sits. {player_id} is `self`'s.
CALLERS = ("nobody", "ticket", "guest", "stranger", "self", "host", "platform", "admin")
EVERYONE = " ".join(CALLERS)
PLAYERS = "guest stranger self host"
SIGNED_IN = f"{PLAYERS} platform admin"

ALLOWED = {
    "GET /healthz": EVERYONE,
    "GET /readyz": EVERYONE,
    "GET /metrics": "admin",
    "GET /v1/variants": EVERYONE,
    "GET /v1/records": SIGNED_IN,
    "POST /v1/guests": EVERYONE,
    "POST /v1/tokens": "guest",
    "POST /v1/top-ups": "guest",
    "POST /v1/webhooks/{webhook_id}/resume": "platform",
    "GET /v1/events": "platform admin",
    "POST /v1/matches": PLAYERS,
    "GET /v1/admin/holds": "admin",
    "POST /v1/admin/discrepancies/{discrepancy_id}/handled": "admin",
    "POST /v1/admin/games/{game_id}/release": "admin",
    "POST /v1/admin/games/{game_id}/void": "admin",
    "GET /v1/currencies": EVERYONE,
    "POST /v1/players": "platform",
    "GET /v1/players": "platform admin",
    "GET /v1/players/{player_id}": "self platform admin",
    "PATCH /v1/players/{player_id}": "platform",
    "DELETE /v1/players/{player_id}": "platform",
    "GET /v1/players/{player_id}/wallet": "self platform admin",
    "GET /v1/players/{player_id}/transactions": "self platform admin",
    "POST /v1/players/{player_id}/deposits": "platform",
    "POST /v1/players/{player_id}/withdrawals": "platform",
    "POST /v1/games": f"{PLAYERS} platform",
    "GET /v1/games": SIGNED_IN,
    "GET /v1/games/{game_id}": f"{SIGNED_IN} ticket",
    "GET /v1/games/{game_id}/odds": f"{SIGNED_IN} ticket",
    "GET /v1/games/{game_id}/events": f"{SIGNED_IN} ticket",
    "GET /v1/games/{game_id}/stream": f"{SIGNED_IN} ticket",
    "GET /v1/games/{game_id}/proof": f"{SIGNED_IN} ticket",
    "POST /v1/games/{game_id}/stream-tickets": SIGNED_IN,
    "POST /v1/games/{game_id}/ante": PLAYERS,
    "POST /v1/games/{game_id}/start": "host platform",
    "POST /v1/games/{game_id}/bots": "host",
    "POST /v1/games/{game_id}/cancel": "host platform admin",
    "POST /v1/games/{game_id}/rematch": "self host platform",
    **{
        f"POST /v1/games/{{game_id}}/{move}": "self"
        for move in ("cut", "roll", "draw", "vote", "side-bets", "buy-back", "pass", "play-club", "leave", "resume")
    },
    "GET /v1/transactions": "platform admin",
    "POST /v1/webhooks": "platform",
    "GET /v1/webhooks": "platform",
    "GET /v1/webhooks/{webhook_id}": "platform",
    "DELETE /v1/webhooks/{webhook_id}": "platform",
    "POST /v1/webhooks/{webhook_id}/rotate-secret": "platform",
    "GET /v1/webhooks/{webhook_id}/deliveries": "platform",
    "POST /v1/webhooks/{webhook_id}/deliveries/{delivery_id}/resend": "platform",
    "GET /v1/admin/reconciliation": "admin",
    "GET /v1/admin/obligations": "admin",
    "POST /v1/admin/obligations/{obligation_id}/retry": "admin",
    "POST /v1/admin/obligations/{obligation_id}/resolve": "admin",
    "POST /v1/admin/games/{game_id}/verify": "admin",
}


@pytest.fixture(scope="module")
def scene(tmp_path_factory, redis_server):
    """The callers, and one of each thing that a path can name."""
    service = Deployment(tmp_path_factory.mktemp("rights"), redis_server.url, WEBHOOK_ALLOW="127.0.0.1/32")
    try:
        with socket.create_server(("127.0.0.1", 0)) as endpoint:
            yield _set_scene(service, f"http://127.0.0.1:{endpoint.getsockname()[1]}/")
    finally:
        service.close()


def _set_scene(service, webhook_url):
    own, host = service.player(currency="CHIP"), service.player()
    hook, doomed = (
        service.platform.post("/v1/webhooks", {"url": webhook_url, "types": ["player_left"]}) for _ in range(2)
    )
    table = service.table(host, currency="CHIP").seat(own)
    table.move(own, "leave")
    paid = eventually(lambda: table.events(kind="payout_completed"))[0]
    table.seat(own)
    delivery = eventually(lambda: service.platform.get(f"/v1/webhooks/{hook['id']}/deliveries")["items"])[0]
    ticket = own.post(f"{table.path}/stream-tickets")["url"].partition("ticket=")[2]
    tokens = [None, None, service.guest().token, service.player().token, own.token, host.token]
    tokens += [service.platform.token, service.admin.token]
    names = {"game_id": table.id, "player_id": own.id, "webhook_id": hook["id"], "delivery_id": delivery["id"]}
    names["discrepancy_id"] = (stem := "d" + "0" * 19) + digest(stem, length=4)
    names["obligation_id"] = paid["data"]["transaction_id"]
    return service.url, dict(zip(CALLERS, tokens, strict=True)), ticket, names, doomed["id"]


def test_every_route_is_in_the_table():
    assert set(ALLOWED) == {
        f"{method.upper()} {path}" for path, methods in spec()["paths"].items() for method in methods
    }


@pytest.mark.parametrize("route", ALLOWED)
def test_only_those_listed_get_past_the_checks(scene, route):
    url, tokens, ticket, names, doomed_webhook = scene
    method, template = route.split()
    path = template.format(**names | ({"webhook_id": doomed_webhook} if method == "DELETE" else {}))
    # A wrong body gets its 422 only from one who may, and changes nothing.
    body = {"unknown": 1} if method in ("POST", "PATCH") else None
    statuses = {}

    # The platform last, as its DELETE takes effect.
    for caller in sorted(CALLERS, key="platform".__eq__):
        query = {"ticket": ticket} if caller == "ticket" else None
        with Client(url, tokens[caller]).send(
            method, path, body, uuid.uuid4().hex, params=query, stream=True
        ) as response:
            statuses[caller] = response.status_code

    refused = {caller: status for caller, status in statuses.items() if status in (401, 403, 404) or status >= 500}
    assert refused == {
        caller: 403 if tokens[caller] else 401 for caller in CALLERS if caller not in ALLOWED[route].split()
    }
