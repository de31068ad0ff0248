"""What an admin does to a held game, and what happens to a log from a later release."""

import pytest

from spadille import rules
from spadille.rules import ADMIN, PLATFORM, TABLE, UnknownRules, Unsound, verify_events, verify_proof
from tests.unit.rules.table import Game, data_of, kinds, playing


def draws_the_ace(game):
    game.do(game.state.waiting_for[0], "draw", count=len(game.state.deck))


def with_bets():
    """`a` is out and has won a pool that is not yet settled; `b` is out and has an open bet."""
    game = playing(players="abcd")
    draws_the_ace(game)
    game.do("a", "side-bets", on="b", amount=30)
    draws_the_ace(game)
    game.do("b", "side-bets", on="c", amount=7)
    return game


def assert_verifies(game):
    assert verify_events(game.events).version == game.state.version
    for viewer in ("a", PLATFORM, ADMIN):
        assert verify_proof(game.proof(viewer)).voided == game.state.voided


def test_a_void_writes_off_a_live_game():
    game = with_bets()
    events = game.do(ADMIN, "void")
    assert kinds(events) == ["side_bets_settled", "game_cancelled", "payout_completed"]
    assert (events[1].data["reason"], events[1].data["refunds"], events[1].data["voided"]) == ("voided", [], True)
    assert (events[2].data["amount"], events[2].data["resolved"], events[2].data["by"]) == (30, True, "key-1")
    assert game.state.voided == {"a": 100, "b": 107, "c": 100, "d": 100}
    assert game.state.settled
    results = [(each["staked"], each["won"]) for each in game.view()["results"]]
    assert results == [
        (130, 30),
        (107, 0),
        (100, 0),
        (100, 0),
    ]
    assert_verifies(game)
    assert game.do(ADMIN, "void") == []


def test_a_void_resolves_the_debts_of_a_finished_game():
    game = with_bets()
    draws_the_ace(game)
    events = game.do(ADMIN, "void")
    assert [data["amount"] for data in data_of(events, "payout_completed")] == [400, 30, 7]
    assert (game.state.status, game.state.settled, game.state.voided) == ("finished", True, {})
    assert_verifies(game)


def test_a_cancel_that_is_only_called_voided_refunds():
    game = playing()
    game.do(ADMIN, "cancel", reason="voided")
    assert (len(game.state.debts), game.state.voided) == (3, {})
    assert_verifies(game)


@pytest.mark.parametrize("name", ["void", "extend"])
@pytest.mark.parametrize("actor", ["a", PLATFORM, TABLE])
def test_only_an_admin_repairs(name, actor):
    assert playing().refusal(actor, name) == "forbidden"


@pytest.mark.parametrize("after", [5, 10**9])
def test_extending_gives_a_whole_lobby_or_turn(after):
    for game, seconds in ((Game(), 1800), (playing(), 60)):
        game.now += after
        assert kinds(game.do(ADMIN, "extend")) == ["deadline_extended"]
        assert rules.due_at(game.state) == game.now + 1000 * seconds
        game.do(ADMIN, "cancel")
        assert game.do(ADMIN, "extend") == []
        assert_verifies(game)


def test_bots_and_away_players_go_on_after_an_extension():
    game = Game(creator="a", max_players=3)
    game.do("a", "ante")
    game.do("a", "bots", count=2)
    game.do("a", "leave")
    while not game.state.over:
        game.do(ADMIN, "extend")
        assert rules.due_at(game.state) <= game.now + 1000
        assert game.tick()
    assert_verifies(game)


@pytest.mark.parametrize(
    ("place", "kind", "data", "named"),
    [
        (0, "game_created", {"variant": "snap"}, "variant 'snap'"),
        (0, "game_created", {"rules_version": 2}, "rules_version 2"),
        (1, "card_palmed", {}, "event type 'card_palmed'"),
        (5, "card_palmed", {}, "event type 'card_palmed'"),
    ],
)
def test_a_log_from_a_later_release_is_refused_by_name(place, kind, data, named):
    events = playing().events
    old = events[place]
    events[place] = rules.Event(old.version, kind, old.at, old.actor, old.automatic, {**old.data, **data})
    with pytest.raises(UnknownRules, match=named):
        rules.fold(None, events)
    with pytest.raises(Unsound, match=named):
        verify_events(events)


@pytest.mark.parametrize(
    ("currency", "options", "names"),
    [
        ("CHIP", {"rake_bps": 50, "dealer": 0}, []),
        ("USD", {"rake_bps": 50, "dealer": 0}, ["dealer"]),
        ("CHIP", {"jokers": 1}, ["rake_bps"]),
    ],
)
def test_options_that_only_the_platform_may_set(currency, options, names):
    table = Game(currency=currency, options=options).state.table
    assert [option.name for option in rules.platform_only_options(table, {"rake_bps": 50})] == names
