"""A wallet that is down costs no player their seat, and no winner a long wait."""

import threading

import pytest

from tests.harness.client import refusal
from tests.harness.deployment import FUNDS
from tests.harness.processes import eventually

PROMPTS = {
    "ante": (3, {"options": {"re_ante": 10}}),
    "buy-back": (2, {"variant": "assassin_ace", "options": {"final_turns": 2, "buy_back": 10}}),
}


@pytest.mark.parametrize("move", PROMPTS)
def test_a_player_whom_the_wallet_fails_gets_their_deadline_again(outside, wallet, user, move):
    seats, settings = PROMPTS[move]
    table = outside.table(max_players=seats, turn_seconds=2, **settings).seat(*(user() for _ in range(seats)))
    while table.view()["phase"] == "turn":
        player = table.to_move()
        table.attempt(player, "roll")
        table.attempt(player, "draw", **({"count": table.view()["cards_left"]} if move == "ante" else {}))
    payer, number = table.to_move(), table.view()["turn"]["number"]
    wallet.trouble = lambda call, act: 500

    assert refusal(table.attempt(payer, move)) == (503, "unavailable")
    eventually(lambda: len(table.events(kind="deadline_extended")) >= 2 or table.view()["turn"]["number"] != number)

    assert table.view()["turn"]["number"] == number
    wallet.mend()
    eventually(lambda: table.attempt(payer, move, turn=number).ok)


def test_a_wallet_that_is_down_is_only_probed_and_its_return_is_noticed(outside, wallet, user):
    table, ann = outside.table(), user()
    wallet.trouble = lambda call, act: 503

    def most_are_not_sent():
        before = len(wallet.calls_of("debit", ann.external_id))
        assert {refusal(table.attempt(ann, "ante")) for _ in range(20)} == {(503, "unavailable")}
        return len(wallet.calls_of("debit", ann.external_id)) - before < 10

    eventually(most_are_not_sent, 10)
    eventually(lambda: "\nspadille_wallet_down 1" in outside.admin.send("GET", "/metrics").text)
    wallet.mend()

    eventually(lambda: table.attempt(ann, "ante").ok)
    assert wallet.balances[ann.external_id] == FUNDS - 100


def test_a_winner_does_not_wait_behind_rollbacks(outside, wallet, user):
    table, ann = outside.table(max_players=2), user()
    stuck = threading.Event()

    def trouble(call, act):
        if call["type"] == "rollback":
            stuck.wait(60)
        # A redirect is no refusal, so the stake is rolled back, and yet the wallet is not down.
        return 302 if (call["type"], call["external_id"]) == ("debit", ann.external_id) else act()

    wallet.trouble = trouble
    for _ in range(150):
        table.attempt(ann, "ante")
    table.seat(user(), user()).knock_out()

    try:
        assert table.settled(20)
    finally:
        stuck.set()
