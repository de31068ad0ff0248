"""The headers of every answer, CORS among them. Credentials never travel in a cookie, so no answer allows any."""

import re
from collections.abc import Sequence

from flask import Flask, Response
from flask_cors import CORS

_ALWAYS = (("Vary", "Origin"), ("X-Content-Type-Options", "nosniff"))


def add_common_headers(app: Flask, origins: Sequence[str]) -> None:
    app.after_request(_add_own)
    CORS(
        app,
        # As patterns of our own making, or flask-cors would take the brackets of an IPv6 address for one.
        origins="*" if "*" in origins else [re.compile(rf"(?i){re.escape(origin)}\Z") for origin in origins],
        send_wildcard=True,
        always_send=False,
        vary_header=False,
        # Any, as tracing libraries add their own, and without cookies a header gives a page no new power.
        allow_headers="*",
        expose_headers=["ETag", "Location", "Retry-After", "X-Request-Id"],
        max_age=7200,
        intercept_exceptions=False,
    )


def _add_own(response: Response) -> Response:
    headers = response.headers
    headers.setdefault("Cache-Control", "no-store")
    for name, value in _ALWAYS:
        headers.add(name, value)
    return response
