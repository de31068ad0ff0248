"""A short simulation, and proof that it repeats and that it can fail."""

import json
import shutil
import subprocess
import sys

import pytest

from tests.harness.processes import ROOT, environment

pytestmark = pytest.mark.timeout(600)


def simulate(*arguments, checkout=ROOT):
    ran = subprocess.run(
        [sys.executable, "-m", "tests.simulation", "--json", *arguments],
        cwd=checkout,
        env=environment() | {"PYTHONPATH": str(checkout), "PYTHONHASHSEED": "0"},
        capture_output=True,
        text=True,
    )
    assert ran.stdout, ran.stderr
    return ran.returncode, json.loads(ran.stdout)


def test_games_and_a_restore_lose_nothing():
    status, report = simulate("--seed=1", "--games=14")

    assert (status, report["games"], report["objections"]) == (0, 14, [])
    assert report["faults"] > report["games"]
    assert report["kinds"]["store put back"] == 1


def test_witnessed_games_and_a_store_put_back_in_mid_play_lose_nothing():
    status, report = simulate("--seed=1", "--games=206", "--round=1")

    assert (status, report["games"], report["objections"]) == (0, 6, [])
    assert report["kinds"]["store put back"] == 1


def test_a_service_that_forgets_idempotency_keys_fails_in_the_same_way_each_time(tmp_path):
    for folder in ("events", "service", "spadille", "tests", "workers"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    script, guard = tmp_path / "events/store/append.lua", "redis.call('HSET', requests, request, record)"
    assert guard in script.read_text()
    script.write_text(script.read_text().replace(guard, ""))

    (status, report), again, (_, other) = (
        simulate(f"--seed={seed}", "--games=3", checkout=tmp_path) for seed in (7, 7, 8)
    )

    assert (status, report) == again
    assert report["trace"] != other["trace"]
    assert (status, report["seed"], report["round"]) == (1, 7, 0)
    assert any("was accepted once, and then refused" in objection for objection in report["objections"])
    assert report["last_steps"]
