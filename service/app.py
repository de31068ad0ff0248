"""The Flask application: every route, and one way out for every error."""

import logging
from functools import lru_cache
from typing import Any

from flask import Flask, Request, Response, request
from werkzeug.exceptions import HTTPException, InternalServerError, MethodNotAllowed, NotFound
from werkzeug.middleware.proxy_fix import ProxyFix

from events.monitoring.metrics import Meter
from service import pages
from service.api.calls import Services
from service.api.dispatch import Dispatcher
from service.api.operations import DISPATCHER
from service.api.routes import routes_by_module
from service.api.strict_json import MAX_BYTES
from service.middleware.common_headers import add_common_headers
from service.middleware.problems import MEDIA_TYPE, WORTH_RETRYING, problem
from service.middleware.public_url import under_public_url
from service.middleware.rate_limits import PlayerLimit, TooFast
from service.middleware.request_headers import merge_repeated_headers
from service.middleware.request_log import CODE, Observer
from service.middleware.responses import JsonResponse
from spadille.accounts.wallet import WalletUnavailable
from spadille.rules import Refusal
from spadille.storage.connections import STORE_ERRORS

_TRY_AGAIN = "The request may have taken effect: send it again with the same Idempotency-Key."

logger = logging.getLogger(__name__)


class LimitedRequest(Request):
    @property  # type: ignore[misc]
    def max_content_length(self) -> int | None:  # type: ignore[override]
        """One more than is allowed, as Werkzeug cuts chunks off there without a word. A short body needs no guard."""
        length = self.content_length
        return MAX_BYTES + 1 if length is None or length > MAX_BYTES else None


class Api(Flask):
    request_class = LimitedRequest

    def log_exception(self, exc_info: Any) -> None:
        """Flask's own line quotes the path, where a client can put a credential."""
        logger.error("A request failed", exc_info=exc_info)


def create_app(services: Services, meter: Meter) -> Flask:
    settings = services.container.settings
    app = Api(__name__, static_folder=None)
    app.url_map.merge_slashes = False
    # Flask would ask anew, for each hook of each request, whether it is a coroutine.
    app.ensure_sync = lru_cache(maxsize=1024)(app.ensure_sync)  # type: ignore[method-assign]
    app.extensions[DISPATCHER] = Dispatcher(services, PlayerLimit(services.container.store, settings.rate_limit))
    for name, routes in routes_by_module().items():
        app.register_blueprint(routes, name=name)
    app.register_blueprint(pages.blueprint)

    app.before_request(merge_repeated_headers)
    Observer(meter, log_all=settings.log_requests).init_app(app)
    add_common_headers(app, settings.cors_origins)
    # Any other exception reaches Flask's signal, which error trackers listen to, and then comes here as a 500.
    for kind in (Refusal, HTTPException, WalletUnavailable, *STORE_ERRORS):
        app.register_error_handler(kind, _answer_error)

    if settings.public_url:
        app.wsgi_app = under_public_url(app.wsgi_app, settings.public_url)  # type: ignore[method-assign,assignment]
    if settings.proxies:
        app.wsgi_app = ProxyFix(app.wsgi_app, x_for=settings.proxies)  # type: ignore[method-assign]
    return app


def _answer_error(error: Exception) -> Response:
    body = problem(_refusal_for(error))
    request.environ[CODE] = body["code"]
    response = JsonResponse(body, body["status"], MEDIA_TYPE)
    if body["code"] in WORTH_RETRYING:
        response.headers["Retry-After"] = str(error.wait_seconds if isinstance(error, TooFast) else 1)
    if body["status"] == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    if isinstance(error, MethodNotAllowed):
        response.headers["Allow"] = ", ".join(sorted(error.valid_methods or ()))
    return response


def _refusal_for(error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, NotFound):
        return Refusal("not_found", "There is no such route. /docs lists them.")
    if isinstance(error, MethodNotAllowed):
        return Refusal(
            "method_not_allowed", "This path does not take that method. The Allow header lists those it does."
        )
    if isinstance(error, InternalServerError):
        return Refusal("internal_error", f"The service has a fault, which is in its log. {_TRY_AGAIN}")
    if isinstance(error, HTTPException):
        return Refusal("malformed_request", error.description or "The request is not sound HTTP.")
    away = "wallet" if isinstance(error, WalletUnavailable) else "store"
    logger.warning("The %s is unavailable: %s: %s", away, type(error).__name__, error)
    return Refusal("unavailable", f"The {away} is unavailable. {_TRY_AGAIN}")
