"""Flask and its responses, less the work for what the API's operations never use: a fifth of the cost of a move."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

import orjson
from flask import Flask, Request, Response, request
from werkzeug.exceptions import HTTPException

View = Callable[[Request, Mapping[str, str]], Response]


class LeanFlask(Flask):
    """A direct route is handed its request, and runs with no contexts, hooks or session. The rest go Flask's way."""

    def __init__(self, name: str, answer_error: Callable[[Request, Exception], Response]) -> None:
        super().__init__(name, static_folder=None)
        self.url_map.merge_slashes = False
        self.register_error_handler(Exception, lambda error: answer_error(request, error))
        self._answer_error = answer_error
        self._router = self.url_map.bind("")
        self._direct: dict[str, View] = {}

    def add_direct_route(self, method: str, rule: str, name: str, view: View) -> None:
        self.add_url_rule(rule, name, methods=[method])
        self._direct[name] = view

    def wsgi_app(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        http = Request(environ, populate_request=False)
        try:
            name, http.view_args = self._router.match(http.path, http.method)  # type: ignore[assignment]
        except HTTPException:
            name = ""
        if name not in self._direct or http.method == "OPTIONS":
            return super().wsgi_app(environ, start_response)
        try:
            response = self._direct[name](http, http.view_args or {})
        except Exception as error:
            response = self._answer_error(http, error)
        return response(environ, start_response)


class JsonResponse(Response):
    def __init__(self, body: Any, status: int = 200, media_type: str = "application/json") -> None:
        super().__init__(orjson.dumps(body), status, content_type=media_type)

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        """With no second check of every header, and no wrapper to close the body."""
        start_response(self.status, self.headers.to_wsgi_list())
        return self.response  # type: ignore[return-value]
