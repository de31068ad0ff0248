"""CORS. Credentials travel in a header and never in a cookie, so no answer allows any."""

from collections.abc import Sequence

from flask import Request, Response

_PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, POST, PATCH, DELETE",
    "Access-Control-Allow-Headers": (
        "Authorization, Cache-Control, Content-Type, Idempotency-Key, If-None-Match, Last-Event-ID, X-Request-Id"
    ),
    "Access-Control-Max-Age": "7200",
}


def allow_origin(origins: Sequence[str], request: Request, response: Response) -> None:
    origin = request.environ.get("HTTP_ORIGIN")
    response.headers.add("Vary", "Origin")
    if origin is None or not ("*" in origins or origin.lower() in origins):
        return
    response.headers.add("Access-Control-Allow-Origin", "*" if "*" in origins else origin)
    response.headers.add("Access-Control-Expose-Headers", "ETag, Location, Retry-After, X-Request-Id")
    if request.method == "OPTIONS":
        response.headers.extend(_PREFLIGHT)
