"""A short chaos run, and proof that its checker can fail."""

import copy
import shutil
import subprocess
import sys

import pytest

from spadille.rules import VARIANT_NAMES
from tests.chaos.checker import objections
from tests.chaos.command import own_objections
from tests.chaos.rig import rig
from tests.chaos.run import Run
from tests.harness.processes import ROOT, environment

pytestmark = pytest.mark.timeout(600)
GAMES = 28
KINDS_OF_FAULT = 11


@pytest.fixture(scope="module")
def short_run(tmp_path_factory):
    with rig(tmp_path_factory.mktemp("chaos"), apis=2, workers=2) as running:
        run = Run(running, seed=1, games=GAMES, faults=KINDS_OF_FAULT, tables=GAMES)
        return run.evidence(), list(own_objections(running.service)), run.faults.made


def test_games_of_every_variant_lose_nothing_under_faults(short_run):
    evidence, own, faults = short_run
    assert objections(evidence) == own == []
    assert (len(evidence.logs), faults.total()) == (GAMES, KINDS_OF_FAULT)
    assert {log[0]["data"]["variant"] for log in evidence.logs.values()} == set(VARIANT_NAMES)


def first(evidence, kind):
    return next(event for log in evidence.logs.values() for event in log if event["type"] == kind)


def cut_a_log_before(kind):
    def cut(evidence):
        event = first(evidence, kind)
        del evidence.logs[event["game_id"]][event["version"] - 1 :]

    return cut


def repeat_an_event(kind):
    def repeat(evidence):
        event = first(evidence, kind)
        log = evidence.logs[event["game_id"]]
        log.append(event | {"version": len(log) + 1})

    return repeat


def obey_a_key_twice(evidence):
    repeat_an_event("ante_paid")(evidence)
    ante = first(evidence, "ante_paid")
    key = next(key for key, told in evidence.record.acknowledged if told | {"data": ante["data"]} == ante)
    evidence.record.acknowledged.append((key, evidence.logs[ante["game_id"]][-1]))


def credit_twice(evidence):
    evidence.entries.append(next(entry for entry in evidence.entries if entry.type == "credit"))


def give_a_free_seat(evidence):
    paid = first(evidence, "ante_paid")["data"]["transaction_id"]
    evidence.entries = [entry for entry in evidence.entries if entry.transaction_id != paid]


def lose_a_unit(evidence):
    evidence.balances[next(iter(evidence.balances))] -= 1


TAMPERINGS = {
    "Lost event": cut_a_log_before("ante_paid"),
    "Stuck table": cut_a_log_before("game_finished"),
    "Unpaid debt": cut_a_log_before("payout_completed"),
    "Unasked move": repeat_an_event("ante_paid"),
    "Spare payout": repeat_an_event("payout_completed"),
    "Double move": obey_a_key_twice,
    "Not in a log": credit_twice,
    "Not in a wallet": give_a_free_seat,
    "Wrong balance": lose_a_unit,
    "Broken log": lambda evidence: first(evidence, "game_started").update(version=1),
    "Late payout": lambda evidence: first(evidence, "payout_completed").update(at="2999-01-01T00:00:00Z"),
    "Wrong stream": lambda evidence: evidence.record.watched[0][1].pop(0),
    "Lost webhook": lambda evidence: evidence.announced.pop(),
    "False webhook": lambda evidence: evidence.announced.add(("nowhere", 1)),
}


@pytest.mark.parametrize("kind", TAMPERINGS)
def test_the_checker_notices_tampered_evidence(short_run, kind):
    evidence = copy.deepcopy(short_run[0])
    TAMPERINGS[kind](evidence)
    assert kind in {objection.partition(":")[0] for objection in objections(evidence)}


def test_the_script_fails_on_a_copy_of_the_service_that_forgets_idempotency_keys(tmp_path):
    for folder in ("events", "service", "spadille", "tests", "workers"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    script, guard = tmp_path / "events/append.lua", "redis.call('HSET', requests, request, record)"
    assert guard in script.read_text()
    script.write_text(script.read_text().replace(guard, ""))

    ran = subprocess.run(
        [sys.executable, "-m", "tests.chaos", "--games=4", "--faults=0", "--apis=1", "--workers=1"],
        cwd=tmp_path,
        env=environment() | {"PYTHONPATH": str(tmp_path), "TMPDIR": str(tmp_path)},
        capture_output=True,
        text=True,
    )

    assert ran.returncode == 1
    assert "was accepted once, and then refused" in ran.stdout, ran.stdout + ran.stderr
