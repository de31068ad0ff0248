"""Deadlines, absences and bots."""

import pytest

from spadille import rules
from spadille.rules import PLATFORM, TABLE
from tests.unit.rules.random_games import option_mixes
from tests.unit.rules.table import START, Game, cards_in, kinds, playing


def test_an_expired_lobby_is_cancelled_and_refunded():
    game = Game(ante=100, lobby_seconds=10)
    game.do("a", "ante")

    assert game.tick(after=9_999) == []
    (event,) = game.tick(after=1)

    assert (event.type, event.automatic, event.data["reason"]) == ("game_cancelled", True, "lobby_expired")
    assert [debt.amount for debt in game.state.debts.values()] == [100]


def test_at_the_deadline_the_table_draws_one_card_and_a_cut_does_not_move_it():
    game = playing()
    game.now += 30_000
    game.do("a", "cut", position=1)
    game.stack("2C")

    assert rules.due_at(game.state) == START + 60_000
    events = game.tick()

    assert [(event.type, event.actor, event.automatic) for event in events] == [
        ("cards_drawn", TABLE, True),
        ("turn_started", TABLE, False),
    ]
    assert cards_in(events) == "2C"


def test_a_roll_and_a_draw_by_the_table_are_one_miss():
    game = playing("assassin_ace")
    game.stack("2C")
    assert kinds(game.tick()) == ["die_rolled", "cards_drawn", "turn_started"]


def test_the_table_draws_again_for_a_player_whom_the_diamond_catches():
    game = playing("yonac")
    game.stack("AD 2C")
    assert cards_in(game.tick()) == "AD 2C"
    assert (game.state.waiting_for, game.state.away) == (("b",), frozenset())


@pytest.mark.parametrize(("moves_between", "away"), [(False, {"a"}), (True, set())])
def test_two_misses_in_a_row_make_a_player_away(moves_between, away):
    game = playing(players="ab")
    game.stack("2C")
    game.tick()
    game.do("b", "draw")
    if moves_between:
        game.do("a", "draw")
        game.do("b", "draw")

    game.tick()

    assert game.state.away == away


def test_an_away_seat_is_played_after_a_second_but_has_the_full_time_for_a_prompt():
    game = playing(players="abcd", re_ante=5)
    game.do("b", "leave")
    game.draws("a", "2C")

    assert game.tick(after=999) == []
    assert kinds(game.tick(after=1)) == ["cards_drawn", "turn_started"]

    game.draws("c", "AS")
    assert rules.due_at(game.state) == game.now + 60_000
    assert kinds(game.do("b", "ante")) == ["ante_paid", "player_resumed"]


def test_a_player_who_leaves_on_their_own_turn_still_has_a_second():
    game = playing()
    game.now += 30_000
    game.do("a", "leave")
    assert rules.due_at(game.state) == game.now + 1000
    assert kinds(game.do("a", "resume")) == ["player_resumed"]
    assert rules.due_at(game.state) == START + 60_000


def test_in_ace_of_death_an_away_seat_does_not_hurry_the_others():
    game = playing("ace_of_death")
    game.do("b", "leave")
    assert kinds(game.tick(after=1000)) == ["player_ready"]
    assert (game.state.waiting_for, rules.due_at(game.state)) == (("a", "c"), START + 60_000)


def test_a_missed_re_ante_is_a_pass():
    game = playing(re_ante=5)
    game.draws("a", "AS")
    game.do("b", "ante")
    game.tick()
    assert (game.state.out["c"], game.state.winners) == ("folded", ("b",))


@pytest.mark.parametrize(("game", "seconds"), [(Game, 1800), (playing, 60)])
def test_after_an_outage_the_clock_starts_again_once(game, seconds):
    game = game()
    outage_ended_at = START + 5_000_000

    (event,) = game.tick(after=5_000_000, outage_ended_at=outage_ended_at)

    assert (event.type, game.state.deadline) == ("deadline_extended", outage_ended_at + 1000 * seconds)
    assert game.tick(outage_ended_at=outage_ended_at)[0].automatic


def test_a_server_with_a_slow_clock_does_not_turn_the_log_back():
    game = playing()
    game.now -= 500
    assert game.do("a", "draw")[0].at == START


def test_only_the_creator_adds_bots_to_free_seats_for_play_money():
    game = Game(creator="a", max_players=3)
    assert game.refusal("b", "bots", count=1) == game.refusal(PLATFORM, "bots", count=1) == "forbidden"
    assert game.refusal("a", "bots", count=4) == "table_full"
    assert Game(creator="a", currency="USD").refusal("a", "bots", count=1) == "forbidden"


@pytest.mark.parametrize("variant", rules.VARIANT_NAMES)
def test_bots_play_any_game_to_its_end_a_second_apart_and_touch_no_wallet(variant):
    game = Game(variant=variant, ante=100, max_players=10, options=list(option_mixes(variant))[-1])
    game.do(PLATFORM, "bots", count=10, client_seeds=list("0123456789"))

    for _ in range(10_000):
        if game.state.over:
            break
        assert rules.due_at(game.state) == game.now + 1000
        assert game.tick()[0].actor in game.state.bots

    assert (game.state.status, game.state.settled, game.state.client_seeds[9]) == ("finished", True, "9")
    assert not any(rules.stake_in(event) or event.automatic for event in game.events)
    assert len({player["name"] for player in game.view()["players"]}) == 10


def test_a_bot_chooses_the_same_whatever_the_order_of_the_deck():
    def first_choice(top, luck):
        game = Game(max_players=2)
        game.do(PLATFORM, "bots", count=2)
        game.stack(top)
        data = game.tick(luck=luck)[0].data
        return data.get("count"), data.get("position")

    choices = [first_choice("AS", luck) for luck in range(30)]
    assert choices == [first_choice("2C", luck) for luck in range(30)]
    assert len(set(choices)) > 5
