"""Holds the clients' record against the logs and the wallets. It shares no code with the product."""

from collections import Counter, defaultdict

from tests.chaos.evidence import Entry
from tests.chaos.outside import ANNOUNCED
from tests.chaos.reckoning import STAKES, debts, payments

PAID_WITHIN_SECONDS = 30


def objections(evidence):
    checks = (_answers, _moves, _tables, _payouts, _wallets, _balances, _streams, _webhooks)
    return [*evidence.record.complaints, *(objection for check in checks for objection in check(evidence))]


def waits(evidence):
    """For each paid debt: its game, the seconds that it waited, and those of them after the last fault."""
    for game_id, log in evidence.logs.items():
        for debt, paid_at in payments(log)[0]:
            if paid_at:
                calm_since = max([debt.at, *(moment for moment in evidence.recoveries if moment <= paid_at)])
                yield game_id, paid_at - debt.at, paid_at - calm_since


def _answers(evidence):
    for _, told in evidence.record.acknowledged:
        if not _is_logged(told, evidence):
            yield f"Lost event: {told['game_id']} does not have {told['type']} at version {told['version']} as told"


def _is_logged(told, evidence):
    logged = evidence.logs.get(told["game_id"], [])[told["version"] - 1 : told["version"]]
    # The log, read by an admin after the end, also has what was secret.
    return logged and logged[0] | told | {"data": logged[0]["data"] | told["data"]} == logged[0]


def _moves(evidence):
    """Every client waited for a final answer, so each move in a log belongs to exactly one request."""
    keys, made = defaultdict(set), defaultdict(set)
    for key, event in evidence.record.acknowledged:
        keys[event["game_id"], event["version"]].add(key)
        made[key, event["type"]].add((event["game_id"], event["version"]))
    for game_id, log in evidence.logs.items():
        for event in log:
            if event["actor"] == "table":
                continue
            owners = keys[game_id, event["version"]]
            if len(owners) != 1:
                yield f"Unasked move: {len(owners)} requests account for event {event['version']} of {game_id}"
            elif event["type"] != "cards_drawn" and len(made[*owners, event["type"]]) > 1:
                yield f"Double move: one request made {event['type']} twice in {game_id}"


def _tables(evidence):
    for game_id, log in evidence.logs.items():
        if [event["version"] for event in log] != list(range(1, len(log) + 1)):
            yield f"Broken log: the versions of {game_id} do not count from 1"
        if (ends := sum(event["type"] in ("game_finished", "game_cancelled") for event in log)) != 1:
            yield f"Stuck table: {game_id} has ended {ends} times"


def _payouts(evidence):
    for game_id, log in evidence.logs.items():
        paid, spare = payments(log)
        yield from (f"Unpaid debt: {game_id} owes {debt.player} {debt.amount}" for debt, at in paid if not at)
        yield from (f"Spare payout: event {event['version']} of {game_id} answers no debt" for event in spare)
    for game_id, _, after_recovery in waits(evidence):
        if after_recovery > PAID_WITHIN_SECONDS:
            yield f"Late payout: {game_id} paid {after_recovery:.1f} s after the last fault"


def _wallets(evidence):
    """Leaving out debits that were rolled back, the wallets' books are exactly the logs' movements."""
    undone = {entry.transaction_id.removesuffix(":rollback") for entry in evidence.entries if entry.type == "rollback"}
    booked = Counter(
        entry for entry in evidence.entries if entry.type in ("debit", "credit") and entry.transaction_id not in undone
    )
    logged = Counter(entry for log in evidence.logs.values() for entry in _movements(log))
    yield from (f"Not in a wallet: {entry}" for entry in logged - booked)
    yield from (f"Not in a log: {entry}" for entry in booked - logged)


def _movements(log):
    for event in log:
        kind, data = "debit" if event["type"] in STAKES else "credit", event["data"]
        if event["type"] in (*STAKES, "payout_completed") and data["amount"]:
            currency = log[0]["data"]["currency"]
            yield Entry(data["transaction_id"], kind, data["player"], event["game_id"], data["amount"], currency)


def _balances(evidence):
    due = evidence.record.funds()
    for log in evidence.logs.values():
        currency = log[0]["data"]["currency"]
        for event in log:
            if event["type"] in STAKES:
                due[event["data"]["player"], currency] -= event["data"]["amount"]
        for debt in debts(log):
            due[debt.player, currency] += debt.amount
    for (player, currency), held in evidence.balances.items():
        if held != due[player, currency]:
            yield f"Wrong balance: {player} holds {held} {currency}, and the rules say {due[player, currency]}"


def _streams(evidence):
    for game_id, seen in evidence.record.watched:
        in_order = [event["version"] for event in seen] == list(range(1, len(seen) + 1))
        if not (in_order and all(_is_logged(event, evidence) for event in seen)):
            yield f"Wrong stream: a watcher of {game_id} did not get each event once, in order"


def _webhooks(evidence):
    logged = {
        (event["game_id"], event["version"])
        for log in evidence.logs.values()
        for event in log
        if event["type"] in ANNOUNCED
    }
    yield from (f"Lost webhook: event {version} of {game}" for game, version in logged - evidence.announced)
    yield from (f"False webhook: event {version} of {game}" for game, version in evidence.announced - logged)
