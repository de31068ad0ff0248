"""A log that is damaged, or from a later release, costs its own game and no other."""

import pytest

from tests.harness.client import refusal
from tests.harness.in_process import InProcess
from tests.harness.playing import duel, rewrite_log


def garbage(container, game_id):
    container.store.redis.xadd(container.store.keys.log(game_id), {"t": "x", "e": "{"}, id="99-0")


def gap(container, game_id):
    key = container.store.keys.log(game_id)
    container.store.redis.xdel(key, container.store.redis.xrange(key)[1][0])


def wrong_type(container, game_id):
    container.store.redis.set(container.store.keys.log(game_id), "text")


def later_event(container, game_id):
    rewrite_log(container, game_id, lambda row: row[0] == "player_eliminated" and row.__setitem__(0, "moon_rose"))


def later_rules(container, game_id):
    rewrite_log(container, game_id, lambda row: row[0] == "game_created" and row[3].update(rules_version=77))


@pytest.fixture(scope="module")
def idle(tmp_path_factory, redis_server):
    deployment = InProcess(tmp_path_factory.mktemp("idle"), redis_server.url, workers=0)
    yield deployment
    deployment.close()


@pytest.mark.parametrize(
    ("harm", "named"),
    [(garbage, "damaged"), (gap, "damaged"), (wrong_type, "damaged"), (later_event, "moon_rose"), (later_rules, "77")],
)
def test_that_game_alone_is_refused_and_the_cause_is_named(idle, harm, named):
    container = idle.container()
    harmed, sound = duel(container), duel(container)
    harm(container, harmed.id)

    answer, listed = idle.admin.send("GET", f"/v1/games/{harmed.id}"), idle.admin.get("/v1/games", limit=2)

    assert refusal(answer) == (503, "unavailable")
    assert named in answer.json()["detail"]
    assert ([game["id"] for game in listed["items"]], listed["unreadable"]) == ([sound.id], [harmed.id])
    assert sound.debt.id in [each["id"] for each in idle.admin.get("/v1/admin/obligations")["items"]]
    assert idle.admin.send("GET", "/metrics").ok
    assert idle.admin.send("GET", "/v1/transactions").ok
