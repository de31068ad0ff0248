"""Flask and its responses, less the work for what this service never uses. It was a tenth of the cost of a move."""

from collections.abc import Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

import orjson
from flask import Flask, Request, Response
from werkzeug.routing import MapAdapter


class LeanFlask(Flask):
    def create_url_adapter(self, request: Request | None) -> MapAdapter | None:
        """Routes depend on the path and the method alone, and no URL is ever built from the Host header."""
        return MapAdapter(self.url_map, "", "/", "", "http", request.path, request.method) if request else None

    def full_dispatch_request(self) -> Response:
        """With no signals, no session, and no hooks before or after a request."""
        try:
            return self.make_response(self.dispatch_request())
        except Exception as error:
            return self.make_response(self.handle_user_exception(error))


class JsonResponse(Response):
    def __init__(self, body: Any, status: int = 200, media_type: str = "application/json") -> None:
        super().__init__(orjson.dumps(body), status, content_type=media_type)

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        """With no second check of every header, and no wrapper to close the body."""
        start_response(self.status, self.headers.to_wsgi_list())
        return self.response  # type: ignore[return-value]
