import json
import threading
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from events.admin import transactions as statement
from events.admin.audit import reconciliation, report
from events.admin.audit.marks import mark_handled
from events.admin.audit.reconciliation import reconcile
from events.admin.repair import remedies
from events.admin.repair.obligations import Obligations
from events.payments.intents import Intent
from events.players import guests
from spadille.accounts.movements import Movement
from spadille.accounts.wallet import LEDGER, Transfer
from spadille.ids import partition_of
from spadille.rules import ADMIN, VARIANT_NAMES
from spadille.times import now_ms
from tests.harness.contract import check_component
from tests.harness.playing import FUNDS, Game, duel, dump, funded, other_house, put_back, ran, rewrite_log, run


def balanced(house, progress=lambda *_: None):
    found = reconcile(house, progress)
    check_component("Reconciliation", found)
    assert (found["balanced"], found["discrepancies"]) == (True, []), found
    return found


def faults(house, *fields):
    found = reconcile(house)
    check_component("Reconciliation", found)
    assert not found["balanced"]
    require_way_out(house, found)
    return sorted(tuple(each[field] for field in ("kind", *fields)) for each in found["discrepancies"])


def require_way_out(house, found):
    """Once all are marked, the books balance and still list them. The marks are then taken away again."""
    ids = {each["id"] for each in found["discrepancies"]}
    if any(each["kind"] == "debt_not_due" for each in found["discrepancies"]):
        return
    for each in ids:
        mark_handled(house.store, each, "key", "Put right.")
    assert {each["id"] for each in balanced(house)["handled"] if each["handled"]["note"] == "Put right."} == ids
    house.store.batch(("DEL", house.store.keys.in_partition(each, "handled")) for each in house.store.keys.partitions)


def stake_under_way(house, game, player):
    intent = Intent(Transfer("under-way", player, game.id, "ante", 100, "USD"), LEDGER, now_ms())
    house.intents.open(intent)
    house.ledger.debit(intent.transfer)
    return intent


def test_an_empty_store_balances(house):
    assert balanced(house)["totals"] == {}


def test_the_totals_say_where_every_unit_is(house):
    duel(house, options={"rake_bps": 500}).pay()
    duel(house, ante=30)
    live = Game(house, [funded(house), funded(house)], ante=7)
    house.cashier.move("withdrawal", live.players[0], 1000, "USD", "out")

    totals = {name: amount for name, amount in balanced(house)["totals"]["USD"].items() if amount}

    held = {"withdrawals": 1000, "rake": 10, "owed": 60, "stakes": 14}
    assert totals == {"deposits": 6 * FUNDS, "balances": 6 * FUNDS - 1084, **held}


def test_games_of_every_variant_balance(stocked):
    assert balanced(stocked.house)["checked"]["games"] == len(stocked.settled) + len(stocked.unsettled)


def test_a_stake_is_in_flight_at_each_step_of_being_given_back(house):
    game = Game(house, [], max_players=2)
    intent = stake_under_way(house, game, funded(house))
    steps = [
        (lambda: None, 100),
        (lambda: house.intents.claim(partition_of(game.id), "under-way"), 100),
        (lambda: house.ledger.rollback(intent.transfer), 0),
        (lambda: house.intents.close(intent), 0),
    ]
    for step, in_flight in steps:
        step()
        assert balanced(house)["totals"]["USD"]["in_flight"] == in_flight


def test_a_credit_that_is_not_yet_recorded_is_in_flight(house):
    game = duel(house)
    house.ledger.credit(Transfer(game.debt.id, game.debt.player, game.id, "win", 200, "USD"))

    totals = balanced(house)["totals"]["USD"]

    assert (totals["owed"], totals["in_flight"]) == (200, -200)


@pytest.mark.parametrize("stage", ["Finding keys", "Reading logs", "Reading ledgers"])
def test_play_in_the_middle_of_a_reading_raises_no_alarm(house, stage):
    players = [funded(house), funded(house)]
    games = [Game(house, players)]

    def play_on(now, *_):
        if now == stage and len(games) < 5:
            games[-1].knock_out().pay()
            games.append(Game(house, [players[0], funded(house)]))

    balanced(house, play_on)

    assert len(games) > 1


def test_there_is_no_false_alarm_under_load(house):
    players, stop = [funded(house) for _ in range(4)], threading.Event()

    def play(seed):
        luck = Random(seed)
        while not stop.is_set():
            game = Game(house, players, variant=luck.choice(VARIANT_NAMES), options={"rake_bps": 100})
            intent = Intent(Transfer(f"lost-{game.id}", players[0], game.id, "ante", 5, "USD"), LEDGER, now_ms())
            house.intents.open(intent)
            house.ledger.debit(intent.transfer)
            game.finish(luck).pay()
            house.stakes.give_back(partition_of(game.id), intent.transfer.transaction_id)

    with ThreadPoolExecutor(3) as pool:
        tables = [pool.submit(play, seed) for seed in range(3)]
        try:
            reports = []
            while (len(reports) < 6 or reports[-1]["checked"]["games"] < 15) and not any(t.done() for t in tables):
                reports.append(balanced(house))
        finally:
            stop.set()
    for table in tables:
        table.result()
    assert any(each["totals"]["USD"]["in_flight"] for each in reports)


def test_the_house_backs_its_bots(house):
    guest = guests.welcome(house, "Gus").id
    game = Game(house, [guest], creator=guest, currency="CHIP", max_players=3)
    game.do(guest, "bots", count=2)
    assert balanced(house)["totals"]["CHIP"]["grants"] == guests.WELCOME_CHIPS + 200

    game.do(ADMIN, "cancel")

    assert balanced(house)["totals"]["CHIP"]["forfeits"] == 200


@pytest.mark.parametrize("stage", ["Finding keys", "Reading logs", "Reading ledgers"])
def test_guests_who_expire_raise_no_alarm(house, stage):
    visitors = [guests.welcome(house, name).id for name in ("Gus", "Hal")]
    Game(house, visitors, currency="CHIP", options={"rake_bps": 500}).knock_out().pay()

    def expire(now, *_):
        while now == stage and visitors:
            assert guests.see_off(house, visitors.pop())

    balanced(house, expire)

    assert balanced(house)["checked"]["wallets"] == 0


def test_a_log_that_lost_its_end_leaves_stakes_and_payouts_that_are_named(house):
    ann, bo = funded(house), funded(house)
    game = Game(house, [ann], max_players=2)
    earlier = dump(house)
    stake = game.do(bo, "ante").events[0].data["transaction_id"]
    debt = game.knock_out().debt
    game.pay()

    put_back(house, earlier, game.id[:2])

    assert faults(house, "game_id", "player", "transaction_id", "amount") == [
        ("payout_not_in_log", game.id, debt.player, debt.id, 200),
        ("stake_not_in_log", game.id, bo, stake, 100),
    ]
    assert all(
        "void it" in each["remedy"] and "pay nothing" in each["remedy"] for each in reconcile(house)["discrepancies"]
    )


def test_a_ledger_that_lost_its_end_leaves_stakes_and_payouts_that_are_named(house):
    players = [funded(house), funded(house)]
    earlier = dump(house)
    game = Game(house, players).knock_out()
    winner = game.debt.player
    game.pay()

    put_back(house, earlier, winner)

    assert faults(house, "player", "amount") == [
        ("payout_not_in_ledger", winner, 200),
        ("stake_not_in_ledger", winner, 100),
    ]


def test_a_lost_deposit_is_listed_as_unconfirmed(house, monkeypatch):
    player = funded(house)
    earlier = dump(house)
    deposit = house.cashier.move("deposit", player, 55, "USD", "second")
    put_back(house, earlier, player)
    assert balanced(house)["unconfirmed"] == []

    monkeypatch.setattr(reconciliation, "CASHIER_MS", -1000)

    assert [each["transaction_id"] for each in balanced(house)["unconfirmed"]] == [deposit.transaction_id]
    house.cashier.move("deposit", player, 55, "USD", "second")
    assert balanced(house)["unconfirmed"] == []


def test_a_changed_balance_is_named(house):
    player = duel(house).pay().players[0]
    house.store.call("HINCRBY", house.store.keys.of_player(player, "balances"), "USD", 3)

    assert faults(house, "player", "amount") == [("balance_differs", player, 3)]


def test_a_credit_of_another_amount_is_named(house):
    game = duel(house)
    house.ledger.credit(Transfer(game.debt.id, game.debt.player, game.id, "win", 201, "USD"))
    assert faults(house, "amount") == [("transaction_differs", 201)]

    house.settlement.record(game.debt.id, resolved_by=None)

    assert faults(house, "amount") == [("transaction_differs", 201)]


def test_an_entry_made_twice_is_named(house):
    player = duel(house).pay().players[0]
    house.store.call("DEL", house.store.keys.of_player(player, "seen"))
    house.ledger.post(house.ledger.entries(player, 1, 2)[0])

    assert faults(house, "player") == [("transaction_repeated", player)]


def test_a_stake_that_was_played_and_also_given_back_is_named(house):
    game = duel(house)
    stake = house.ledger.entries(game.players[0], 1, 2)[0]
    house.ledger.rollback(Transfer(stake.transaction_id, stake.player, game.id, "ante", 100, "USD"))

    assert faults(house, "game_id") == [("wrong_rollback", game.id)]


def test_a_resolved_debt_that_the_ledger_also_paid_is_named(house):
    game = duel(house)
    debt = game.debt
    remedies.resolve(house, Obligations(house).find(debt.id), "key")
    assert balanced(house)["totals"]["USD"]["resolved"] == 200

    house.store.call("HDEL", house.store.keys.of_player(debt.player, "seen"), debt.id)
    house.ledger.credit(Transfer(debt.id, debt.player, game.id, "win", 200, "USD"))

    assert faults(house, "transaction_id") == [("paid_twice", debt.id)]


def test_a_debt_that_its_due_list_lost_is_named_and_a_retry_puts_it_back(house):
    debt = Obligations(house).find(duel(house).debt.id)
    house.due.finish(debt.work)
    assert faults(house, "transaction_id") == [("debt_not_due", debt.id)]

    remedies.retry(house, debt, "key")

    balanced(house)


def test_an_outside_wallets_games_are_checked_by_their_own_sums(house):
    game = duel(house, options={"rake_bps": 500}).pay()
    for player in game.players:
        house.store.call("DEL", *(house.store.keys.of_player(player, name) for name in ("balances", "entries")))
    rewrite_log(house, game.id, lambda row: row[0] == "game_created" and row[3].update(wallet="platform"))
    found = balanced(house)
    assert found["outside_totals"] == {
        "USD": {"staked": 200, "paid": 190, "rake": 10}
        | dict.fromkeys(("stakes", "owed", "resolved", "rolled_back", "rollbacks_resolved"), 0)
    }
    assert "Only their logs' own sums were checked" in run(house, "reconcile").stdout

    rewrite_log(house, game.id, lambda row: row[0] == "payout_completed" and row[3].update(amount=195))

    assert faults(house, "game_id", "amount") == [("game_does_not_add_up", game.id, -5)]


@pytest.mark.parametrize("damage", ["gap", "junk", "other type", "later event", "later rules"])
def test_an_unreadable_log_alone_is_named_and_every_command_goes_on(house, damage, tmp_path):
    game, redis = duel(house).pay(), house.store.redis
    duel(house)
    key = house.store.keys.log(game.id)
    if damage == "gap":
        redis.xdel(key, "2-0")
    elif damage == "junk":
        redis.xadd(key, {"t": "x", "e": "{"}, id="99-0")
    elif damage == "later event":
        redis.xadd(key, {"t": "x", "e": '[1,["tipped",0,0,{}]]'}, id=f"{game.state.version + 1}-0")
    elif damage == "later rules":
        rewrite_log(house, game.id, lambda row: row[0] == "game_created" and row[3].update(rules_version=99))
    else:
        redis.set(key, "x")

    assert faults(house, "game_id", "players") == [("unreadable", game.id, sorted(game.players))]
    found = reconcile(house)
    assert (found["checked"]["games"], found["totals"]["USD"]["difference"]) == (1, 0)
    assert ("later release" in found["discrepancies"][0]["remedy"]) == damage.startswith("later")
    replay = run(house, "replay", game.id)
    assert (replay.exit_code, f"Not sound: game {game.id}" in replay.stderr) == (1, True)
    assert ("does not know" in replay.stderr) == damage.startswith("later")
    assert run(house, "export", "--output", tmp_path / "games").exit_code == 1
    assert ran(house, "export", "--all", "--output", tmp_path / "all")["unreadable"] == 1
    copy = other_house(house)
    assert ran(copy, "import", tmp_path / "all")["held_games"] == 1
    assert faults(copy, "game_id") == [("unreadable", game.id)]
    rows = list(statement.of_all(house, statement.Span.between(None, None)))
    assert len(statement.outcomes(house, rows)) == 9


def test_of_two_admins_only_the_first_marks_a_discrepancy(service):
    house = service.house()
    found = report.Discrepancy("balance_differs", "", player=funded(house), amount=3).id
    path = f"/v1/admin/discrepancies/{found}/handled"

    mark = service.admin.post(path, {"note": "Withdrawn."})

    assert service.admin.post(path, {"note": "Withdrawn."}) == mark
    assert f"{mark['by']} marked this as handled" in run(house, "handled", found, "--note", "Withdrawn.").stderr
    mistyped = path.replace(found, found[:5] + ("0" if found[5] != "0" else "1") + found[6:])
    attempts = [(service.admin, path, "Again."), (service.admin, mistyped, "x"), (service.admin, path, "x" * 501)]
    attempts.append((service.platform, path, "x"))
    assert [who.send("POST", to, {"note": note}).status_code for who, to, note in attempts] == [409, 404, 422, 403]


def test_a_damaged_ledger_is_named(house):
    player = funded(house)
    house.store.call("RPUSH", house.store.keys.of_player(player, "entries"), "[1,2]")

    assert faults(house, "player") == [("unreadable", player)]


def test_the_list_is_bounded_and_the_command_fails(house, monkeypatch):
    monkeypatch.setattr(report, "MOST_LISTED", 3)
    player = funded(house)
    for number in range(5):
        house.ledger.post(Movement(now_ms(), f"forged-{number}", "credit", "win", 1, "USD", player, "nowhere"))

    told, as_json = run(house, "reconcile"), run(house, "reconcile", "--json")

    assert (told.exit_code, as_json.exit_code) == (1, 1)
    assert "Discrepancies: 5, the first 3" in told.stdout
    assert len(json.loads(as_json.stdout)["discrepancies"]) == 3
