import gzip
import json
import random
import zlib

import pytest

from service.api.strict_json import read_json
from spadille.rules import Refusal
from tests.harness.client import Client, refusal
from tests.harness.contract import spec

ORIGIN = {"Origin": "https://play.example"}


@pytest.fixture(scope="module")
def table(api):
    return api.started()


@pytest.mark.parametrize("count", ["undefined", "2", 0, -1, 1.5, True, [], 10**30])
def test_odd_input_is_refused_by_name_with_cors_headers(table, count):
    response = table.to_move().send("POST", f"{table.path}/draw", {"count": count}, headers=ORIGIN)

    assert refusal(response) == (422, "invalid_request")
    assert [error["pointer"] for error in response.json()["errors"]] == ["/count"]
    assert response.headers["Access-Control-Allow-Origin"] == "*"
    assert table.view()["cards_left"] == 52


@pytest.mark.parametrize(
    "raw",
    [
        b"{",
        b'{"ante": NaN}',
        b'{"ante": 1, "ante": 2}',
        b'{"currency": "\\ud800"}',
        b"[" * 17 + b"]" * 17,
        b"[" * 60_000,
        b"\xff",
    ],
    ids=["cut off", "NaN", "repeated key", "lone surrogate", "17 deep", "very deep", "not Unicode"],
)
def test_json_that_parsers_disagree_on_is_malformed(api, raw):
    assert refusal(api.platform.send("POST", "/v1/games", data=raw)) == (400, "malformed_json")


@pytest.mark.parametrize(
    "raw", [b'{"ante": 2.0}', b'{"ante": 0.2e1}', '{"ante": 2}\r\n'.encode("utf-8-sig"), '{"ante": 2}'.encode("utf-16")]
)
def test_a_body_is_json_whatever_its_content_type_or_byte_order_mark(api, raw):
    headers = {"Content-Type": "application/x-www-form-urlencoded"}

    assert api.platform.send("POST", "/v1/games", data=raw, headers=headers).json()["ante"] == 2


@pytest.mark.parametrize(
    ("raw", "pointer"),
    [
        (b'{"ante": 2.0000000000000000001}', "/ante"),
        (b'{"ante": 1000000000001}', "/ante"),
        (b'{"ante": 1e999999999999999999999}', "/ante"),
        (b'{"a/nte": 1}', "/a~1nte"),
        (b'{"private": 1}', "/private"),
        (b'{"currency": "USD\\n"}', "/currency"),
        (b'{"reserved": [7]}', "/reserved/0"),
        (b'{"options": []}', "/options"),
        (b'{"options": {"jokers": 9}}', "/options/jokers"),
        (b'{"variant": "who_dares_wins", "options": {"re_ante": 5}}', "/options/re_ante"),
        (b"[]", ""),
    ],
)
def test_a_wrong_field_is_pointed_at(api, raw, pointer):
    assert api.platform.send("POST", "/v1/games", data=raw).json()["errors"][0]["pointer"] == pointer


def test_null_for_an_optional_field_is_as_if_it_were_left_out(api):
    described = spec()["components"]["schemas"]
    nulls = dict.fromkeys(described["NewGame"]["properties"])
    options = dict.fromkeys(described["Options"]["properties"])
    plain = api.platform.post("/v1/games", {}, "nulls")

    assert api.platform.post("/v1/games", {"ante": None, "options": None}, "nulls")["id"] == plain["id"]
    made = api.platform.post("/v1/games", nulls | {"options": options})
    assert [name for name in nulls if made.get(name) != plain.get(name)] == []
    table = api.started()
    assert len(table.move(table.to_move(), "draw", count=None, turn=None)["events"][0]["data"]["cards"]) == 1


@pytest.mark.parametrize(
    ("path", "body", "pointer"),
    [
        ("/v1/games", {"antee": None}, "/antee"),
        ("/v1/games", {"options": {"jokerz": None}}, "/options/jokerz"),
        ("/v1/players", {"external_id": None, "name": "Ann"}, "/external_id"),
    ],
)
def test_null_does_not_excuse_a_misspelt_or_required_field(api, path, body, pointer):
    assert [error["pointer"] for error in api.platform.send("POST", path, body).json()["errors"]] == [pointer]


@pytest.mark.parametrize(("encoding", "compress"), [("gzip", gzip.compress), ("deflate", zlib.compress)])
def test_a_compressed_body_is_refused_as_that(api, encoding, compress):
    answer = api.platform.send("POST", "/v1/games", data=compress(b"{}"), headers={"Content-Encoding": encoding})

    assert (refusal(answer), "compressed" in answer.json()["detail"]) == ((400, "malformed_json"), True)


@pytest.mark.parametrize("path", ["/v1/games/", "/v1/games//events", "/docs/", "/admin/"])
def test_a_stray_slash_is_named(api, path):
    assert "slash" in api.platform.send("GET", path).json()["detail"]
    assert "slash" not in api.platform.send("GET", "/v1/nothing").json()["detail"]


def test_a_cache_busting_parameter_is_ignored(api):
    assert api.platform.send("GET", "/v1/games?_=1735689600000").ok


def test_a_preflight_allows_the_headers_that_tracing_adds(api):
    wanted = "authorization, baggage, sentry-trace, traceparent, tracestate"
    asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": wanted}

    allowed = api.anyone.send("OPTIONS", "/v1/games", headers=ORIGIN | asking).headers

    assert (allowed["Access-Control-Allow-Origin"], allowed["Access-Control-Allow-Headers"]) == ("*", wanted)
    assert "Access-Control-Allow-Credentials" not in allowed


def test_a_key_may_hold_commas_and_one_that_looks_doubled_is_taken_in_quotes(api):
    def send(key):
        return api.platform.send("POST", "/v1/games", {}, key)

    assert len({send(key).json()["id"] for key in ("7", "7,8", "7,8,7", '"7,7"')}) == 4
    assert {refusal(send(key)) for key in ("7,7", "7,8, 7,8", '"7", "7"')} == {(400, "malformed_request")}


def test_an_empty_body_is_an_empty_object(api):
    assert api.platform.send("POST", "/v1/games").json()["variant"] == "suicide"


@pytest.mark.parametrize("chunked", [False, True])
def test_a_body_may_be_64_kib_and_no_more(service, chunked):
    def send(size):
        raw = b"{}".ljust(size)
        return Client(service.url, service.platform.token).send(
            "POST", "/v1/games", data=iter([raw]) if chunked else raw
        )

    assert send(65536).status_code == 201
    assert refusal(send(65537)) == (413, "too_large")


@pytest.mark.parametrize("name", ["", "x" * 65, "two\nlines", "\x1b[31mred"])
def test_a_name_is_one_short_line(api, name):
    assert api.anyone.send("POST", "/v1/guests", {"name": name}).json()["errors"][0]["pointer"] == "/name"


@pytest.mark.parametrize(
    "query", ["limit=0", "limit=101", "limit=1.5", "limit=1&limit=2", "status=over", "staus=open", "cursor=x"]
)
def test_a_wrong_query_parameter_is_named(api, query):
    errors = api.platform.send("GET", f"/v1/games?{query}").json()["errors"]

    assert errors[0]["pointer"] == "/" + query.partition("=")[0]


def test_checks_run_in_the_promised_order(api, table):
    waiting = next(player for player in table.players if player is not table.to_move())
    stranger, poor, wrong = api.player(), api.player(funds=0), {"count": 0}

    assert api.anyone.send("POST", "/v1/games/none/draw", wrong).status_code == 401
    assert api.platform.send("POST", "/v1/games/none/draw", wrong).status_code == 404
    assert refusal(table.attempt(api.platform, "draw", **wrong)) == (403, "forbidden")
    assert refusal(table.attempt(stranger, "draw", **wrong)) == (403, "not_seated")
    assert table.attempt(waiting, "draw", **wrong).status_code == 422
    assert refusal(table.attempt(waiting, "draw")) == (409, "not_your_turn")
    assert table.attempt(poor, "ante").status_code == 409
    assert refusal(api.table().attempt(poor, "ante")) == (402, "insufficient_funds")


def test_unknown_routes_and_methods_are_problems_too(api):
    assert refusal(api.anyone.send("GET", "/v1/nothing")) == (404, "not_found")
    response = api.anyone.send("PUT", "/v1/games")
    assert refusal(response) == (405, "method_not_allowed")
    assert "POST" in response.headers["Allow"]


def test_a_key_may_be_quoted_and_its_body_is_compared_as_parsed(api):
    player = api.player()
    first = player.send("POST", "/v1/games", data='{"ante": 2, "private": true}', key="table-1")
    again = player.send("POST", "/v1/games", data='{"private":true,"ante":2.0}', key='"table-1"')

    assert (again.status_code, again.json()) == (201, first.json())
    assert refusal(player.send("POST", "/v1/games", {"ante": 3}, "table-1")) == (422, "idempotency_key_reused")
    assert api.player().post("/v1/games", {"ante": 3}, "table-1")["id"] != first.json()["id"]
    assert player.send("POST", "/v1/games", {}, "k" * 256).json()["errors"][0]["pointer"] == "/Idempotency-Key"


def test_only_listed_origins_are_allowed(own_api):
    anyone = own_api(workers=0, CORS_ORIGINS="https://play.example/, https://b.example").anyone
    asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "Idempotency-Key"}

    allowed = anyone.send("OPTIONS", "/v1/games", headers=ORIGIN | asking).headers
    assert allowed["Access-Control-Allow-Origin"] == "https://play.example"
    assert "Idempotency-Key" in allowed["Access-Control-Allow-Headers"]
    other = anyone.send("OPTIONS", "/v1/games", headers={"Origin": "https://c.example"} | asking).headers
    assert "Access-Control-Allow-Origin" not in other
    assert refusal(anyone.send("GET", "/readyz")) == (503, "unavailable")


def test_the_body_reader_agrees_with_json_or_refuses_cleanly():
    luck = random.Random(1)
    sound = json.dumps({"ante": 100, "options": {"a": [1.5, -2e3, None, True, "é\U0001f0a1"]}}).encode()
    outcomes = set()
    for _ in range(5000):
        raw = bytearray(sound)
        for _ in range(luck.randint(1, 3)):
            at = luck.randrange(len(raw))
            raw[at : at + luck.randint(0, 2)] = luck.choice(
                [b"", b"e9", b"\\u", b"{", b"]", b'"', b"0", luck.randbytes(1)]
            )
        try:
            value = read_json(bytes(raw))
        except Refusal as error:
            outcomes.add(error.code)
        else:
            outcomes.add("read")
            assert value == json.loads(raw)
    assert outcomes == {"read", "malformed_json"}
