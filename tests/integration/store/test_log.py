import random
import re

import pytest

from events.store import codec
from events.store.games import Games
from events.store.idempotency import Request
from events.store.log import Conflict
from spadille.ids import new_game_id, new_player_id, random_id
from spadille.rules import VARIANT_NAMES, Command, Event, Refusal, Viewer, decide, view
from spadille.times import DAY_MS


def open_table(house, **settings):
    return house.commands.open_table(new_game_id(5), settings, "platform").id


def sit(house, game_id, request=None):
    return house.commands.submit(
        game_id, Command("ante", house.players.register(random_id(), "Ann")[0].id, {}, 0), request
    )


def funded_player(house):
    player, _ = house.players.register(new_player_id(guest=False), "Ann")
    house.cashier.move("deposit", player.id, 10**6, "USD", "first")
    return player.id


@pytest.mark.parametrize("variant", VARIANT_NAMES)
def test_the_remembered_state_equals_a_fresh_fold_and_money_is_conserved(house, variant):
    luck, players = random.Random(variant), [funded_player(house) for _ in range(5)]
    game_id = open_table(house, variant=variant, ante=101, currency="USD", max_players=5, options={"rake_bps": 250})

    while not (state := house.games.recall(game_id).state).over:
        player = luck.choice(players)
        actions = [
            action for action in view(state, Viewer("player", player), {})["actions"] if action["name"] != "leave"
        ]
        if not actions:
            with pytest.raises(Refusal):
                house.commands.submit(game_id, Command("draw", player, {}, 0))
            continue
        action = dict(luck.choice(actions))
        name = action.pop("name")
        body = {
            field: luck.choice(each["one_of"]) if "one_of" in each else min(each["max"], luck.randint(1, 20))
            for field, each in action.items()
        }
        house.commands.submit(game_id, Command(name, player, body, 0))
        if luck.random() < 0.2:
            assert Games(house.log).load(game_id)[:2] == house.games.recall(game_id)[:2]
    for pool in state.closed_pools:
        house.settlement.share_pool(game_id, pool)
    for debt in [*house.games.load(game_id).state.debts] * 2:
        house.settlement.pay(debt)

    assert Games(house.log).load(game_id).state == house.games.recall(game_id).state
    assert sum(house.ledger.balances(player)["USD"] for player in players) + state.rake == 5 * 10**6


def test_an_append_to_a_stream_that_has_moved_on_writes_nothing(house):
    game_id = open_table(house)
    stale = house.games.load(game_id)
    sit(house, game_id)

    with pytest.raises(Conflict):
        house.log.append(game_id, stale.token, decide(stale.state, Command("cancel", "platform", {}, 0)), [])

    assert [event.type for event in house.log.events(game_id)] == ["game_created", "ante_paid"]


def test_a_memory_that_is_ahead_of_the_store_is_dropped_even_at_the_same_version(house, redis_server):
    game_id = open_table(house)
    key = house.store.keys.log(game_id)
    redis_server.client.copy(key, f"{key}:before")
    sit(house, game_id)
    redis_server.client.rename(f"{key}:before", key)
    elsewhere = type(house)(house.settings, house.store)
    kept = sit(elsewhere, game_id).state.seats

    assert sit(house, game_id).state.seats[:-1] == kept


def test_idempotency_records_last_a_day_and_then_expire(house, redis_server):
    game_id = house.commands.open_table(new_game_id(5), {}, "platform", Request("opening", "body")).id
    sit(house, game_id, Request("sitting", "body"))

    for key in (house.store.keys.requests(game_id), house.store.keys.in_partition(5, "opened:opening")):
        assert DAY_MS < redis_server.client.pttl(key) < 2 * DAY_MS


def test_every_key_has_the_prefix_and_one_hash_tag(house, redis_server):
    game_id, player = open_table(house, ante=1, currency="USD"), funded_player(house)
    house.commands.submit(game_id, Command("ante", player, {}, 0))

    keys = list(redis_server.client.scan_iter(f"{house.settings.key_prefix}*", 10_000))

    assert f"{house.settings.key_prefix}:{{05}}:game:{game_id}" in keys
    assert [key for key in keys if not re.fullmatch(r"\w+:\{\w+\}:[^{}]+", key)] == []


def test_the_stored_form_of_an_append_is_fixed():
    events = [
        Event(8, "deck_cut", 1798833600000, "p1", False, {"player": "p1", "position": 3}),
        Event(9, "deck_cut", 1798833600000, "table", True, {"player": "p1", "added_later": 2**60}),
    ]
    stored = (
        b'[1798833600000,["deck_cut",0,0,["p1",3]],'
        b'["deck_cut","table",1,{"player":"p1","added_later":1152921504606846976}]]'
    )

    assert codec.encode(events) == stored
    assert codec.decode(9, stored) == events
