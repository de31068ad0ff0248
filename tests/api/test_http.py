"""HTTP itself, byte by byte: what a client library would never send, and what only some do."""

import json
import random
import socket
from types import SimpleNamespace
from urllib.parse import urlsplit

import httptools
import pytest

from service.http.connection import Connection
from service.http.reader import Reader

HEALTH = b"GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n"
LAST = b"GET /healthz HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n"
GUEST = b"POST /v1/guests HTTP/1.1\r\nHost: x\r\n"
SIZED = b'Content-Length: 15\r\n\r\n{"name": "Ann"}'
CHUNKED = b'Transfer-Encoding: chunked\r\n\r\n3\r\n{"n\r\nc\r\name": "Ann"}\r\n0\r\n\r\n'
# Java's client makes this offer with every first request.
OFFER = b"Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAMAAABk\r\n"


def exchange(service, sent, *, then_end=False):
    """All that comes back before the server hangs up."""
    with socket.create_connection(("127.0.0.1", urlsplit(service.url).port), 15) as connection:
        connection.sendall(sent)
        if then_end:
            connection.shutdown(socket.SHUT_WR)
        return b"".join(iter(lambda: connection.recv(65536), b""))


def answers(received):
    """Each one's status and JSON."""
    found, parts = [], []

    def complete():
        found.append((parser.get_status_code(), json.loads(b"".join(parts) or "null")))
        parts.clear()

    parser = httptools.HttpResponseParser(SimpleNamespace(on_body=parts.append, on_message_complete=complete))
    parser.feed_data(received)
    return found


def statuses(received):
    return [status for status, _ in answers(received)]


@pytest.mark.parametrize("offer", [b"", OFFER], ids=["plain", "offering HTTP/2"])
@pytest.mark.parametrize("body", [SIZED, CHUNKED], ids=["sized", "chunked"])
def test_requests_sent_without_waiting_are_answered_in_order(service, offer, body):
    found = answers(exchange(service, GUEST + offer + body + HEALTH[:-2] + offer + b"\r\n" + GUEST + body + LAST))

    assert [status for status, _ in found] == [201, 200, 201, 200]
    assert found[0][1]["name"] == found[2][1]["name"] == "Ann"


@pytest.mark.parametrize("offer", [b"", OFFER], ids=["plain", "offering HTTP/2"])
def test_a_body_that_nobody_reads_is_never_taken_for_a_request(service, offer):
    smuggled = HEALTH * 3000
    refused = b"POST /v1/games HTTP/1.1\r\n%bContent-Length: %d\r\n\r\n%b" % (offer, len(smuggled), smuggled)

    assert statuses(exchange(service, refused + LAST)) == [401, 200]


def test_a_client_that_sends_far_too_much_still_hears_why(service):
    sent = GUEST + b"Connection: close\r\nContent-Length: 5000000\r\n\r\n" + b" " * 5_000_000

    assert [body["code"] for _, body in answers(exchange(service, sent))] == ["too_large"]


UNSOUND = {
    "not HTTP": b"\x16\x03\x01\x02\x00\x01\x00\x01\xfc\x03\x03",
    "no version": b"GET /healthz\r\n\r\n",
    "HTTP/2": b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n",
    "a tunnel": b"CONNECT table.example:443 HTTP/1.1\r\n\r\n",
    "bare line feeds": b"GET /healthz HTTP/1.1\nHost: x\n\n",
    "a space before the colon": GUEST + b"Content-Length : 2\r\n\r\n{}",
    "a folded header": GUEST + b"X-A: b\r\n c\r\n" + SIZED,
    "a zero byte": GUEST + b"X-A: b\0\r\n" + SIZED,
    "two lengths": GUEST + b"Content-Length: 2\r\n" + SIZED,
    "a length and chunks": GUEST + b"Content-Length: 2\r\n" + CHUNKED,
    "a length and chunks, behind an offer": GUEST + OFFER + b"Content-Length: 2\r\n" + CHUNKED,
    "a negative length": GUEST + b"Content-Length: -1\r\n\r\n",
    "an unknown coding": GUEST + b"Transfer-Encoding: identity\r\n\r\n{}",
    "a broken chunk": GUEST + b"Transfer-Encoding: chunked\r\n\r\n2\r\n{}}\r\n0\r\n\r\n",
    "a long address": b"GET /" + b"a" * 33_000 + b" HTTP/1.1\r\n\r\n",
    "many headers": GUEST + b"X-Padding: padding\r\n" * 99 + SIZED,
    "headers that are too long together": GUEST + b"X-Padding: %b\r\n" % (b"a" * 1000) * 33 + SIZED,
    "a header without end": GUEST + b"X-Padding: " + b"a" * 200_000,
    "a trailer without end": GUEST + CHUNKED[:-2] + b"X-Padding: " + b"a" * 200_000,
}


@pytest.mark.parametrize("sent", UNSOUND.values(), ids=UNSOUND)
def test_what_is_not_sound_http_is_refused_and_ends_the_connection(service, sent):
    first, (status, body) = answers(exchange(service, HEALTH + sent + HEALTH))

    assert (first[0], status, body["code"]) == (200, 400, "malformed_request")


def test_a_client_can_be_only_64_requests_ahead(service):
    assert statuses(exchange(service, HEALTH * 65)) == [200] * 64 + [400]


def test_a_body_that_is_cut_short_is_refused(service):
    [(status, body)] = answers(exchange(service, GUEST + SIZED.replace(b"15", b"16"), then_end=True))

    assert (status, body["code"]) == (400, "malformed_request")


def test_headers_just_under_the_limit_are_taken(service):
    sent = LAST[:-2] + b"A: b\r\n" * 97 + b"Cookie: " + b"a" * 32_000 + b"\r\n\r\n"

    assert statuses(exchange(service, sent)) == [200]


def test_a_trailer_or_an_underscore_cannot_pose_as_a_header(service):
    posing = GUEST + b"X_Request_Id: posed\r\n" + CHUNKED[:-2] + b"X-Request-Id: posed\r\n\r\n"

    received = exchange(service, posing + LAST[:-2] + b"X-Request-Id: given \r\n\r\n")

    assert statuses(received) == [201, 200]
    assert b"posed" not in received
    assert b"X-Request-Id: given\r\n" in received


@pytest.mark.parametrize("target", [b"/health%7a", b"http://table.example/healthz?"])
def test_other_spellings_of_an_address_reach_it(service, target):
    assert statuses(exchange(service, b"GET %b HTTP/1.0\r\n\r\n" % target)) == [200]


@pytest.mark.parametrize("path", [b"/healthz", b"/", b"/nowhere"])
def test_the_answer_to_head_has_a_length_and_no_body(service, path):
    head, _, rest = exchange(service, b"HEAD %b HTTP/1.1\r\n\r\n%b" % (path, LAST)).partition(b"\r\n\r\n")

    assert b"Content-Length: " in head
    assert statuses(rest) == [200]


def test_requests_are_read_the_same_wherever_their_bytes_are_split():
    sent = (
        GUEST + SIZED + GUEST + OFFER + CHUNKED + GUEST + OFFER + SIZED + b"GET /a%20b?c=d HTTP/1.1\r\nHost: x\r\n\r\n"
    )
    wanted = [("POST", "/v1/guests", "", "x", b'{"name": "Ann"}')] * 3 + [("GET", "/a b", "c=d", "x", b"")]
    chance = random.Random(1)
    for cuts in [range(1, len(sent)), *(sorted(chance.sample(range(1, len(sent)), 5)) for _ in range(300))]:
        pieces = iter([sent[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)])
        reader, found = Reader(SimpleNamespace(settimeout=id, recv=lambda _, pieces=pieces: next(pieces)), {}), []
        for _ in wanted:
            environ = reader.next_request().environ
            head = [environ[key] for key in ("REQUEST_METHOD", "PATH_INFO", "QUERY_STRING", "HTTP_HOST")]
            found.append((*head, reader.read()))
            reader.finish()

        assert found == wanted


def _served_by(app):
    """What a client gets from this application, which is to fail."""
    with socket.create_server(("127.0.0.1", 0)) as listener, socket.create_connection(listener.getsockname()) as client:
        client.sendall(LAST)
        with listener.accept()[0] as accepted, pytest.raises(ValueError, match="break"):
            Connection(accepted, "127.0.0.1", app).serve()
        return b"".join(iter(lambda: client.recv(65536), b""))


@pytest.mark.parametrize("value", ["a\r\nSet-Cookie: b", "a\nb", "a\rb"])
def test_a_header_with_a_line_break_is_never_sent(value):
    def app(_, start_response):
        start_response("200 OK", [("X-A", value)])
        return [b"body"]

    assert _served_by(app) == b""


def test_an_answer_that_fails_half_way_does_not_look_whole():
    def rows():
        yield b"first"
        raise ValueError("break off")

    def app(_, start_response):
        start_response("200 OK", [])
        return rows()

    assert _served_by(app).endswith(b"\r\n\r\n5\r\nfirst\r\n")
