"""Finding a table, and filtering the list of them."""

import random
from collections import Counter

import pytest

from events.handlers import matchmaking
from tests.harness.client import refusal
from tests.harness.tables import Table


@pytest.fixture
def wanted():
    """Settings that no other test asks for."""
    return {"ante": 100, "currency": "USD", "max_players": 2, "turn_seconds": random.randrange(1000, 600_000)}


def test_askers_fill_one_table_before_the_next_and_pay_nothing(api, wanted):
    ann, bo, cy = (api.player() for _ in range(3))

    first, again, second, third = (player.post("/v1/matches", wanted) for player in (ann, ann, bo, cy))

    assert first["id"] == again["id"] == second["id"] != third["id"]
    assert (first["players"], ann.balance()) == ([], 10_000)
    assert ann.post("/v1/matches", wanted | {"variant": "suicide", "options": {"jokers": 0}})["id"] == first["id"]
    assert ann.post("/v1/matches", wanted | {"max_side_bet": 0})["id"] not in (first["id"], third["id"])
    table = Table(api.platform, first["id"]).seat(ann)
    assert {table.attempt(ann, move).status_code for move in ("start", "cancel", "bots")} == {403}
    table.seat(bo)
    assert ann.post("/v1/matches", wanted)["id"] == third["id"]


def test_one_who_never_antes_loses_the_seat_to_the_next_who_asks(api, wanted, monkeypatch):
    ann, idle, cy = (api.player() for _ in range(3))
    table = Table(api.platform, ann.post("/v1/matches", wanted)["id"]).seat(ann)
    assert idle.post("/v1/matches", wanted)["id"] == table.id

    later = matchmaking.now_ms() + matchmaking.OFFER_MS + 1
    monkeypatch.setattr(matchmaking, "now_ms", lambda: later)

    assert cy.post("/v1/matches", wanted)["id"] == table.id


def test_a_cancelled_held_or_hand_made_table_is_not_offered(api, wanted):
    ann = api.player()
    own = api.table(ann, **wanted).id
    cancelled = ann.post("/v1/matches", wanted)["id"]
    api.admin.post(f"/v1/games/{cancelled}/cancel")
    held = ann.post("/v1/matches", wanted)["id"]
    api.container().holds.hold(held, "hold")

    assert len({own, cancelled, held, ann.post("/v1/matches", wanted)["id"]}) == 4
    api.admin.post(f"/v1/games/{held}/cancel")


@pytest.mark.parametrize(
    ("change", "refused"),
    [
        ({"ante": 501}, (403, "stake_limit")),
        ({"options": {"rake_bps": 0}}, (403, "forbidden")),
        ({"private": True}, (422, "invalid_request")),
        ({"min_players": 3}, (422, "invalid_request")),
    ],
)
def test_the_asker_must_be_allowed_to_open_such_a_table(api, wanted, change, refused):
    assert refusal(api.player().send("POST", "/v1/matches", wanted | change)) == refused


def test_one_player_cannot_have_tables_opened_without_end(api, wanted):
    ann = api.player()
    opened = [ann.post("/v1/matches", wanted | {"ante": ante})["id"] for ante in range(20)]

    assert refusal(ann.send("POST", "/v1/matches", wanted)) == (409, "limit_reached")
    api.admin.post(f"/v1/games/{opened[0]}/cancel")
    assert ann.send("POST", "/v1/matches", wanted).ok


def test_tables_are_listed_by_ante_and_currency_within_what_the_caller_may_see(api):
    ante, ann, guest = random.randrange(10**6, 10**9), api.player(), api.guest()
    rare, private, chips = (
        api.table(ante=ante, **more).id for more in ({"currency": "RARE"}, {"private": True}, {"currency": "CHIP"})
    )
    others = [api.table(ante=ante + 1).id for _ in range(3)]

    def listed(client, **query):
        return Counter(game["id"] for game in client.get("/v1/games", limit=3, **query)["items"])

    assert listed(api.platform, ante=ante) == Counter([rare, private, chips])
    assert listed(ann, ante=ante) == Counter([rare, chips])
    assert listed(guest, ante=ante) == Counter([chips])
    assert listed(ann, currency="RARE") == listed(ann, currency="RARE", ante=ante, status="open") == Counter([rare])
    assert listed(api.admin, currency="USD", ante=ante + 1) == Counter(others)
    assert (
        not listed(guest, currency="RARE")
        + listed(ann, ante=ante, variant="yonac")
        + listed(ann, ante=ante, player="me")
    )
