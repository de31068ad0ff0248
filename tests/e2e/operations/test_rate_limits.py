import time
from functools import partial

import pytest
from werkzeug.middleware.proxy_fix import ProxyFix

from service.middleware import rate_limits
from service.middleware.rate_limits import GUESTS_AN_HOUR, PlayerLimit, TooFast, admit_guest, client_network
from tests.harness.client import at_once, refusal
from tests.harness.deployment import Deployment, open_container, settings_for
from tests.harness.processes import eventually

LIMIT = 3


@pytest.fixture(scope="module")
def site(tmp_path_factory, redis_server):
    started = Deployment(
        tmp_path_factory.mktemp("limits"), redis_server.url, workers=0, RATE_LIMIT=LIMIT, PROXIES=1, LOG_REQUESTS="off"
    )
    yield started
    started.close()


def admits(limit, player="ann"):
    try:
        limit.admit(player)
    except TooFast:
        return False
    return True


def count_trips(store, monkeypatch):
    trips, run = [], store.run
    monkeypatch.setattr(store, "run", lambda *arguments: trips.append(arguments) or run(*arguments))
    return trips


def test_a_player_who_is_too_fast_is_told_to_wait_and_nobody_else_is(site):
    ann, bob = site.player(), site.player()

    refused = eventually(
        lambda: [each for each in at_once([partial(ann.send, "GET", "/v1/players/me")] * 8) if not each.ok]
    )[0]

    assert (refusal(refused), refused.headers["Retry-After"]) == ((429, "rate_limited"), "1")
    assert bob.send("GET", "/v1/players/me").ok
    assert all(at_once([lambda: site.platform.send("GET", f"/v1/players/{ann.id}").ok] * 8))
    eventually(lambda: ann.send("GET", "/v1/players/me").ok)


@pytest.mark.parametrize("a_second", [1, 5, 100])
def test_processes_share_one_allowance_and_give_all_of_it(container, a_second):
    processes, started = [PlayerLimit(container.store, a_second) for _ in range(4)], time.monotonic()

    admitted = sum(admits(processes[n % 4]) for n in range(8 * a_second))

    assert a_second <= admitted <= a_second * (1.01 + time.monotonic() - started)


def test_a_burst_within_the_limit_is_not_refused(container):
    assert all(at_once([partial(admits, PlayerLimit(container.store, 100))] * 100))


def test_even_a_slow_player_costs_one_trip_in_twenty(container, monkeypatch):
    limit, trips = PlayerLimit(container.store, 100), count_trips(container.store, monkeypatch)
    assert admits(limit)
    [key] = container.store.redis.keys(f"{container.store.keys.prefix}*:rate:*")
    eventually(lambda: not container.store.call("EXISTS", key))

    assert all(admits(limit) for _ in range(39))

    assert len(trips) == 2


def test_a_flood_is_refused_from_memory_and_a_limit_of_0_asks_nothing(container, monkeypatch):
    limit, off, trips = (
        PlayerLimit(container.store, 1),
        PlayerLimit(container.store, 0),
        count_trips(container.store, monkeypatch),
    )

    assert all(admits(off) for _ in range(100))
    admitted = sum(admits(limit) for _ in range(100))

    assert len(trips) <= 2 * admitted + 1 < 100


def test_a_full_redis_still_limits_and_an_absent_one_refuses_nobody(own_redis):
    limit = PlayerLimit(open_container(settings_for(own_redis.url)).store, 2)
    own_redis.client.config_set("maxmemory", 1)

    assert admits(limit)
    eventually(lambda: not admits(limit))

    own_redis.kill()
    assert all(admits(limit, "bob") for _ in range(10))


def test_guests_are_limited_by_the_address_that_the_proxy_saw(site):
    store = site.container().store

    def sign_up(forwarded):
        return site.anyone.send("POST", "/v1/guests", {"name": "Ann"}, headers={"X-Forwarded-For": forwarded})

    for _ in range(GUESTS_AN_HOUR - 1):
        admit_guest(store, "192.0.2.1")
    assert sign_up("192.0.2.1").ok
    [refused] = eventually(lambda: [each for each in [sign_up("198.51.100.7, 192.0.2.1")] if not each.ok])

    assert refusal(refused) == (429, "rate_limited")
    assert f"in {refused.headers['Retry-After']} s" in refused.json()["detail"]
    assert sign_up("192.0.2.1, 192.0.2.2").ok
    keys = store.redis.keys(f"{store.keys.prefix}*:rate:guests:*")
    assert [0 < store.call("TTL", key) <= 3600 for key in keys] == [True, True]


def test_with_request_lines_off_a_refusal_is_not_logged(site):
    assert refusal(site.anyone.send("GET", "/v1/players/me")) == (401, "unauthenticated")

    assert "request_id" not in site.logs()


def test_the_memory_of_allowances_is_bounded(container, monkeypatch):
    monkeypatch.setattr(rate_limits, "MAX_REMEMBERED", 5)
    limit = PlayerLimit(container.store, 100)

    assert all(admits(limit, f"player{n}") for n in range(20))

    assert len(limit._in_hand) <= 6


@pytest.mark.parametrize(
    ("proxies", "forwarded", "network"),
    [
        (0, "192.0.2.1", "127.0.0.1"),
        (1, "192.0.2.9, 192.0.2.1", "192.0.2.1"),
        (2, "192.0.2.9,192.0.2.1, 192.0.2.2", "192.0.2.1"),
        (2, "192.0.2.1", "127.0.0.1"),
        (1, "", "127.0.0.1"),
        (1, '192.0.2.9, ", 192.0.2.1', "127.0.0.1"),
        (1, "unknown", "127.0.0.1"),
        (1, "192.0.2.1:4711", "192.0.2.1"),
        (1, "::ffff:192.0.2.1", "192.0.2.1"),
        (1, "[2001:db8::1]:4711", "2001:db8::/64"),
        (1, "2001:db8::2", "2001:db8::/64"),
    ],
)
def test_only_trusted_proxies_say_where_a_client_is(proxies, forwarded, network):
    proxied = ProxyFix(lambda environ, _: client_network(environ), x_for=proxies)

    assert proxied({"REMOTE_ADDR": "127.0.0.1", "HTTP_X_FORWARDED_FOR": forwarded}, None) == network
