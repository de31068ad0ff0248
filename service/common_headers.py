"""The headers of every answer, CORS among them. Credentials never travel in a cookie, so no answer allows any."""

from collections.abc import Iterable, Sequence
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

_ALWAYS = (("Vary", "Origin"), ("X-Content-Type-Options", "nosniff"))
_EXPOSED = ("Access-Control-Expose-Headers", "ETag, Location, Retry-After, X-Request-Id")
_PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, POST, PATCH, DELETE",
    "Access-Control-Allow-Headers": (
        "Authorization, Cache-Control, Content-Type, Idempotency-Key, If-None-Match, Last-Event-ID, X-Request-Id"
    ),
    "Access-Control-Max-Age": "7200",
}


def with_common_headers(app: WSGIApplication, origins: Sequence[str]) -> WSGIApplication:
    """It wraps Flask, whose hooks cost more."""

    def wrapped(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        def start(status: str, headers: list[tuple[str, str]], exc_info: Any = None, /) -> Any:
            if "Cache-Control" not in dict(headers):
                headers.append(("Cache-Control", "no-store"))
            headers += _ALWAYS
            origin = environ.get("HTTP_ORIGIN")
            if origin is not None and ("*" in origins or origin.lower() in origins):
                headers += (("Access-Control-Allow-Origin", "*" if "*" in origins else origin), _EXPOSED)
                if environ["REQUEST_METHOD"] == "OPTIONS":
                    headers += _PREFLIGHT.items()
            return start_response(status, headers, exc_info)

        return app(environ, start)

    return wrapped
