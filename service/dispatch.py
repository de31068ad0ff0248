"""From a matched route to its handler, making the common checks in their promised order: 401, 404, 403."""

from collections.abc import Callable

from flask import Response, request

from service.calls import Call, Services, json_response
from service.operations import Operation
from spadille.rules import Refusal


def view_for(operation: Operation, services: Services) -> Callable[..., Response]:
    status = next(iter(operation.answers))

    def view(**parts: str) -> Response:
        call = Call(services, operation, request._get_current_object())  # type: ignore[attr-defined]
        if operation.who:
            _authenticate(call, parts)
        found = [operation.finders[name](call, part) for name, part in parts.items()]
        if operation.who and call.viewer.role not in operation.who:
            raise Refusal("forbidden", f"Only these may do that: {', '.join(operation.who)}.")
        answer = operation.handler(call, *found)
        return json_response(answer, status) if isinstance(answer, dict) else answer

    return view


def _authenticate(call: Call, parts: dict[str, str]) -> None:
    header = call.http.environ.get("HTTP_AUTHORIZATION", "")
    if call.operation.takes_ticket and (ticket := call.http.args.get("ticket")):
        call.caller = call.callers.from_ticket(ticket, parts["game_id"])
        call.ticketed = True
    else:
        call.caller = call.callers.from_header(header)
