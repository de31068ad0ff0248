"""From a matched route to its handler, making the common checks in their promised order: 401, 429, 404, 403."""

from collections.abc import Mapping

from flask import Request, Response

from service.callers import PLAYER
from service.calls import Call, Services
from service.lean_flask import JsonResponse, View
from service.observing import ACTOR, GAME, OPERATION
from service.operations import Operation
from service.rate_limits import PlayerLimit
from spadille.rules import Refusal


def view_for(operation: Operation, services: Services, limit: PlayerLimit) -> View:
    status = next(iter(operation.answers))
    limited = PLAYER in operation.who

    def view(http: Request, parts: Mapping[str, str]) -> Response:
        call = Call(services, operation, http)
        environ = http.environ
        environ[OPERATION], environ[GAME] = operation.name, parts.get("game_id")
        if operation.who:
            _authenticate(call, parts)
            viewer = call.viewer
            environ[ACTOR] = viewer.player or viewer.role
            if limited and viewer.player:
                limit.admit(viewer.player)
        found = [operation.finders[name](call, part) for name, part in parts.items()]
        if operation.who and call.viewer.role not in operation.who:
            raise Refusal("forbidden", f"Only these may do that: {', '.join(operation.who)}.")
        answer = operation.handler(call, *found)
        return JsonResponse(answer, status) if isinstance(answer, dict) else answer

    return view


def _authenticate(call: Call, parts: Mapping[str, str]) -> None:
    header = call.http.environ.get("HTTP_AUTHORIZATION", "")
    if call.operation.takes_ticket and (ticket := call.http.args.get("ticket")):
        call.caller = call.callers.from_ticket(ticket, parts["game_id"])
        call.ticketed = True
    else:
        call.caller = call.callers.from_header(header)
