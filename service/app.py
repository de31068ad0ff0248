"""The Flask application: every route, and one way out for every error."""

import logging

from flask import Flask, Request, Response
from werkzeug.exceptions import HTTPException, MethodNotAllowed, NotFound

from events.metrics import Meter
from service import pages
from service.calls import Services
from service.common_headers import with_common_headers
from service.dispatch import view_for
from service.lean_flask import JsonResponse, LeanFlask
from service.observing import CODE, Observer
from service.problems import MEDIA_TYPE, WORTH_RETRYING, problem
from service.rate_limits import PlayerLimit, TooFast
from service.routes import all_routes
from spadille.accounts.wallet import WalletUnavailable
from spadille.rules import Refusal
from spadille.storage.connections import STORE_ERRORS

_TRY_AGAIN = "The request may have taken effect: send it again with the same Idempotency-Key."

logger = logging.getLogger(__name__)


def create_app(services: Services, meter: Meter) -> Flask:
    settings = services.house.settings
    limit = PlayerLimit(services.house.store, settings.rate_limit)
    app = LeanFlask(__name__, _answer_error)
    for routes in all_routes():
        for operation in routes.operations:
            rule = operation.path.replace("{", "<").replace("}", ">")
            app.add_direct_route(operation.method, rule, operation.name, view_for(operation, services, limit))
    app.register_blueprint(pages.blueprint)
    answering = with_common_headers(app.wsgi_app, settings.cors_origins)
    app.wsgi_app = Observer(answering, meter, log_all=settings.log_requests)  # type: ignore[method-assign]
    return app


def _answer_error(request: Request, error: Exception) -> Response:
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
    if isinstance(error, HTTPException):
        return Refusal("malformed_request", error.description or "The request is not sound HTTP.")
    if isinstance(error, (WalletUnavailable, *STORE_ERRORS)):
        away = "wallet" if isinstance(error, WalletUnavailable) else "store"
        logger.warning("The %s is unavailable: %s: %s", away, type(error).__name__, error)
        return Refusal("unavailable", f"The {away} is unavailable. {_TRY_AGAIN}")
    logger.error("A request failed", exc_info=error)
    return Refusal("internal_error", f"The service has a fault, which is in its log. {_TRY_AGAIN}")
