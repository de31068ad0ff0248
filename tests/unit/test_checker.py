"""What the simulator's and the chaos run's checker must not object to."""

from types import SimpleNamespace

from tests.chaos.callers import Record
from tests.chaos.checker import _moves, close_objections
from tests.chaos.evidence import Entry


def event(version, kind, actor, at, **data):
    return {"game_id": "game", "version": version, "type": kind, "actor": actor, "at": at, "data": data}


def test_a_late_copy_of_a_witnessed_move_is_one_move():
    log = [
        event(1, "chance_called", "ann", "first"),
        event(2, "chance_answered", "table", "later"),
        event(3, "cards_drawn", "ann", "later"),
    ]

    def unasked(*in_doubt):
        return len(list(_moves(SimpleNamespace(logs={"game": log}, record=Record(in_doubt=list(in_doubt))))))

    assert (unasked(), unasked(("game", "ann"))) == (2, 0)


def test_a_winner_who_staked_nothing_is_owed_no_close():
    log = [
        event(1, "game_created", "platform", "", currency="USD"),
        event(2, "buy_back_paid", "bob", "", player="bob", amount=45, transaction_id="in"),
        event(3, "payout_completed", "table", "", player="ann", amount=45, transaction_id="out"),
    ]

    def lost(*entries):
        return len(list(close_objections(SimpleNamespace(logs={"game": log}, record=Record(), entries=entries))))

    assert (lost(), lost(Entry("close", "close", "bob", "game", 0, "USD"))) == (1, 0)
