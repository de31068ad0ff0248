"""A host whose clock is wrong moves nobody's deadline."""

import re
import time

import pytest

from spadille.rules import parse_time
from tests.harness.processes import ROOT, SPADILLE, eventually


def with_clock_out(folder, seconds):
    """The `spadille` command, on a host whose clock is this far ahead."""
    folder.mkdir()
    (folder / "sitecustomize.py").write_text(
        f"import time\ntrue = time.time_ns\ntime.time_ns = lambda: true() + {seconds} * 10**9\n"
        "time.time = lambda: time.time_ns() / 1e9\n"
    )
    return "env", f"PYTHONPATH={folder}:{ROOT}", *SPADILLE


def test_processes_an_hour_out_keep_the_stores_time_and_a_metric_shows_it(deploy, tmp_path):
    service = deploy(workers=0)
    service.add_worker((*with_clock_out(tmp_path / "slow", -3600), "worker"))
    fast = service.add_api((*with_clock_out(tmp_path / "fast", 3600), "api"))
    won = service.table(max_players=2).seat(service.player().at(fast.url), service.player().at(fast.url))
    won.knock_out()

    skew = eventually(
        lambda: re.search(r"\nspadille_clock_skew_seconds (3\S+)", service.admin.send("GET", "/metrics").text)
    )
    fast.kill()
    silent = service.started(turn_seconds=1)

    assert float(skew[1]) == pytest.approx(3600, abs=60)
    assert won.settled()
    assert max(parse_time(event["at"]) for event in won.events()) / 1000 == pytest.approx(time.time(), abs=300)
    eventually(lambda: any(event["automatic"] for event in silent.events()))


def test_a_heartbeat_from_the_future_is_put_right_by_the_next(container):
    ahead = container.store.call("TIME")[0] * 1000 + 3_600_000
    container.store.call("HSET", container.store.keys.shared("pulse"), "alive_at", ahead, "outage_ended_at", ahead)

    container.heartbeat.api_beat(after_trouble=False)

    assert max(container.heartbeat.api_uptime()) < ahead - 3_000_000
