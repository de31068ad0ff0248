"""The finer points of single games."""

import pytest

from tests.unit.rules.table import cards_in, data_of, kinds, playing


def test_the_joker_held_longest_is_used_first():
    game = playing(players="ab", jokers=2)
    game.draws("a", "X2")
    game.draws("b", "2C")
    assert data_of(game.draws("a", "X1 AS"), "joker_used") == [{"player": "a", "card": "X2"}]


@pytest.mark.parametrize(("players", "cards"), [("ab", 10), ("abc", 8), ("abcd", 8), ("abcdefghijk", 2)])
def test_the_dare_is_the_entry_with_the_greatest_key_not_above_the_players(players, cards):
    game = playing("who_dares_wins", players, dare_cards_by_players={"10": 2, "3": 8, "5": 6})
    assert game.view()["dare"] == {"cards": cards, "taken_by": []}


def test_all_who_bought_back_return_with_no_re_ante_and_the_final_turns_start_afresh():
    game = playing("assassin_ace", final_turns=2, buy_back=5, re_ante=1)
    game.draws("a", "AS")
    game.do("b", "ante")
    game.do("c", "ante")
    game.draws("b", "AS")
    game.do("b", "buy-back")
    game.do("a", "buy-back")
    assert game.view()["paid"] == ["b", "a"]

    game.draws("c", "AS")

    assert (game.state.still_in, game.state.phase, game.state.own.final_turns_left) == (("a", "b", "c"), "turn", None)


def test_a_re_ante_is_no_buy_back():
    game = playing("assassin_ace", "abcd", final_turns=1, re_ante=1)
    game.draws("a", "AS")
    game.do("b", "ante")
    game.do("c", "pass")
    game.do("d", "pass")
    assert data_of(game.draws("b", "AS"), "player_returned") == [{"player": "a"}]


@pytest.mark.parametrize(
    ("cards", "cop"),
    [("AC 2C 3C AS", "a"), ("2C 3C AC AS", None), ("AC 2C 3C 4C 5C 6C AS", None)],
    ids=["a bystander's last card", "the suspect's own", "from an earlier lap"],
)
def test_the_ace_of_clubs_makes_a_cop_only_as_a_bystanders_last_card(cards, cop):
    game = playing("murder", "abcd")
    for card in cards.split():
        game.draws(game.state.waiting_for[0], card)
    assert game.view()["last_murder"]["cop"] == cop


def test_in_ace_of_death_nothing_shows_until_all_are_ready_and_the_last_cards_go_to_those_dealt_them():
    game = playing("ace_of_death")
    game.stack("2C 3C 4C AS", left=4)
    assert kinds(game.do("c", "draw") + game.do("a", "draw")) == ["player_ready"] * 2
    assert cards_in(game.do("b", "draw")) == "2C 3C 4C"
    assert game.state.waiting_for == ("a",)


def test_a_heart_saves_only_if_held_from_an_earlier_turn():
    game = playing("yonac", threshold=2)
    game.draws("a", "AH AS")
    assert game.state.out == {"a": "ace"}
    game.draws("b", "AH")
    game.draws("c", "2C")
    game.draws("b", "AS 3C")
    assert (game.state.still_in, game.state.own.stashes["b"], len(game.state.deck)) == (("b", "c"), ("AH",), 50)


def test_the_club_cannot_be_played_while_the_diamond_demands_a_draw():
    game = playing("yonac", "ab")
    game.draws("a", "AC")
    game.draws("b", "2C")
    assert game.refusal("a", "play-club") is None
    game.draws("a", "AD")
    assert (game.refusal("a", "play-club"), game.view()["set"], game.state.turn) == ("wrong_phase", ["AD"], 3)


@pytest.mark.parametrize(
    ("turns", "winner"),
    [
        (["2C 3C", "AH"], "a"),
        (["AH", "AC"], "a"),
        (["AC 2C", "AD", "3C"], "a"),
        (["AD", "2C", "3C 4C"], "a"),
        (["2C", "3C"], "b"),
        ([], "c"),
    ],
    ids=["most cards", "the Heart", "the Club", "the Diamond", "the latest turn", "last in playing order"],
)
def test_yonac_is_won_by(turns, winner):
    game = playing("yonac")
    for cards in [*turns, "AS"]:
        events = game.draws(game.state.waiting_for[0], cards)
    assert game.state.winners == (winner,)
    assert "deck_shuffled" not in kinds(events)
