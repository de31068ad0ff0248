"""One request, as a handler sees it. Body and query are checked when first used, so that a 404 or 403 comes first."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import gevent
import orjson
from flask import Request as HttpRequest
from flask import Response
from marshmallow import Schema, ValidationError

# Not the standard one: in Python 3.11 its instances share a lock, so one slow body would hold up every other.
from werkzeug.utils import cached_property

from events.house import House
from events.idempotency import Request
from service.callers import Caller, Callers
from service.live.hub import Hub
from service.operations import Operation
from service.problems import Invalid
from service.strict_json import MAX_BYTES, read_json
from spadille.ids import digest
from spadille.rules import Refusal, Viewer

BODY_SECONDS = 10
_CANONICAL = json.JSONEncoder(sort_keys=True).encode
_KEY = re.compile(r"[ -~]{1,255}")


class Services(NamedTuple):
    """What lives as long as the API process."""

    house: House
    callers: Callers
    hub: Hub


class Call:
    caller: Caller
    ticketed = False

    def __init__(self, services: Services, operation: Operation, http: HttpRequest) -> None:
        self.house, self.callers, self.hub = services
        self.operation = operation
        self.http = http

    @property
    def viewer(self) -> Viewer:
        return self.caller.viewer

    @cached_property
    def body(self) -> dict[str, Any]:
        assert self.operation.body
        if not isinstance(self._json, dict):
            raise Invalid([("", "Send a JSON object.")])
        return _load(self.operation.body, self._json)

    @cached_property
    def query(self) -> dict[str, Any]:
        given = {name: values for name, values in self.http.args.lists() if name != "ticket" and values != [""]}
        if repeated := [name for name, values in given.items() if len(values) > 1]:
            raise Invalid([(_pointer("", name), "Give this parameter once.") for name in repeated])
        return _load(self.operation.query or Schema(), {name: values[0] for name, values in given.items()})

    def require_valid(self) -> None:
        """For a handler that needs nothing from the body or the key, and must still refuse a bad one."""
        _ = self.body, self.idempotency_key

    @property
    def invite(self) -> str | None:
        """Read before the body is checked, as it decides whether there is a table to speak of."""
        try:
            sent = self._json.get("invite") if self.operation.body and isinstance(self._json, dict) else None
        except Refusal:
            sent = None
        return sent if isinstance(sent, str) else self.http.args.get("invite")

    @cached_property
    def idempotency_key(self) -> str | None:
        key: str | None = self.http.environ.get("HTTP_IDEMPOTENCY_KEY")
        if key and len(key) >= 2 and key[0] == key[-1] == '"':
            key = re.sub(r'\\(["\\])', r"\1", key[1:-1])
        if not key and self.operation.key == "required":
            raise Refusal("idempotency_key_required", "Send an Idempotency-Key header that is unique to this transfer.")
        if key is not None and not _KEY.fullmatch(key):
            raise Invalid([("/Idempotency-Key", "The header takes 1 to 255 printable ASCII characters.")])
        return key

    @property
    def request(self) -> Request | None:
        """What a repeat of this request is known by, if it has a key."""
        if self.idempotency_key is None:
            return None
        name = digest(self.caller.actor, self.http.path, self.idempotency_key, length=16)
        return Request(name, digest(_CANONICAL(self.body), length=10))

    @property
    def _json(self) -> Any:
        if isinstance(self._read, Refusal):
            raise self._read
        return self._read

    @cached_property
    def _read(self) -> Any:
        """The body's value or its refusal: the socket can be read only once."""
        too_large = Refusal("too_large", f"The body is over {MAX_BYTES} bytes.")
        if (self.http.content_length or 0) > MAX_BYTES:
            return too_large
        try:
            with gevent.Timeout(BODY_SECONDS, TimeoutError):
                raw = self.http.environ["wsgi.input"].read(MAX_BYTES + 1)
            if len(raw) < (self.http.content_length or 0):
                raise EOFError
            return too_large if len(raw) > MAX_BYTES else read_json(raw)
        except Refusal as refusal:
            return refusal
        except (OSError, EOFError):
            return Refusal(
                "malformed_request", f"The body was cut short, or took over {BODY_SECONDS} seconds to arrive."
            )


def json_response(body: Any, status: int = 200, media_type: str = "application/json") -> Response:
    return Response(orjson.dumps(body), status, content_type=media_type)


def page(items: list[Any], next_cursor: object = None) -> dict[str, Any]:
    return {"items": items, "next_cursor": None if next_cursor is None else str(next_cursor)}


def _load(schema: Schema, given: dict[str, Any]) -> dict[str, Any]:
    try:
        loaded: dict[str, Any] = schema.load(given)
    except ValidationError as error:
        raise Invalid(list(_flatten("", error.messages))) from None
    return loaded


def _flatten(pointer: str, messages: Any) -> Iterator[tuple[str, str]]:
    if isinstance(messages, dict):
        for name, inner in messages.items():
            yield from _flatten(_pointer(pointer, name), inner)
    else:
        yield pointer, " ".join(map(str, messages))


def _pointer(parent: str, name: object) -> str:
    return f"{parent}/{str(name).replace('~', '~0').replace('/', '~1')}"
