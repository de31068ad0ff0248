"""JSON answers, encoded by orjson."""

from typing import Any
from wsgiref.types import WSGIEnvironment

import orjson
from flask import Response
from werkzeug.datastructures import Headers


class JsonResponse(Response):
    def __init__(self, body: Any, status: int = 200, media_type: str = "application/json") -> None:
        super().__init__(orjson.dumps(body), status, content_type=media_type)

    def get_wsgi_headers(self, environ: WSGIEnvironment) -> Headers:
        """As they are. Werkzeug would copy and check them all again, to add a length that they have already."""
        return self.headers
