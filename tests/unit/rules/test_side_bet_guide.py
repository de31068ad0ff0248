"""The figures of docs/side-bets.md, played out by the rules."""

import re
from fractions import Fraction
from pathlib import Path

import pytest

from spadille.rules.engine.side_bets import FEWEST_CARDS
from tests.unit.rules.table import data_of, playing

PAGE = (Path(__file__).parents[3] / "docs/side-bets.md").read_text(encoding="utf-8")


def rows(heading):
    section = PAGE.split(f"## {heading}\n")[1].split("\n## ")[0]
    return [line.strip("| ").split(" | ") for line in re.findall(r"^\| .*", section, re.MULTILINE)[1:]]


def cents(text):
    return round(float(text) * 100)


def friends_chance(players, max_draw, left):
    """The Ace is as likely in any place, so the chance is the friend's share of a deck that has it at the bottom."""
    game = playing(players="abcdef"[:players], table={"max_draw": max_draw} if max_draw else {})
    game.stack("", left=left)
    turned = 0
    while not game.state.out:
        [mover] = game.state.waiting_for
        [draw] = [action for action in game.view(mover)["actions"] if action["name"] == "draw"]
        [drawn] = data_of(game.do(mover, "draw", count=draw["count"]["max"] if mover == "a" else 1), "cards_drawn")
        turned += len(drawn["cards"]) * (mover == "a")
    return Fraction(turned, left)


@pytest.mark.parametrize("row", rows("What `max_draw` leaves"), ids=lambda row: row[0])
def test_the_friends_best_chance_and_the_edge(row):
    max_draw = None if row[0] == "none" else int(row[0])
    best = [max(friends_chance(n, max_draw, left) for left in range(FEWEST_CARDS, 53)) for n in (2, 3, 6)]

    assert row[1:] == [f"{float(each):.0%}" for each in (*best, 2 * best[0] - 1)]


@pytest.mark.parametrize("row", rows("What `matched_bets` leaves"), ids=" ".join)
def test_what_the_bettor_takes(row):
    bet, strangers, *takings = row
    for matched, expected in zip((False, True), takings, strict=True):
        game = playing(players="abcdef", table={"matched_bets": matched})
        for player in "abcd":
            game.draws(player, "AS")
        game.do("a", "side-bets", on="e", amount=cents(bet))
        for player, amount in zip("bcd", strangers.split(", "), strict=False):
            game.do(player, "side-bets", on="f", amount=cents(amount))
        game.do("e", "draw", count=52)
        game.pay_out()

        assert game.net()["a"] == cents(expected) - game.state.table.ante
