"""Probes for whatever runs the service."""

from typing import Any

from service.calls import Call
from service.contract.health import Health
from service.operations import ANYONE, Routes
from spadille.rules import Refusal

routes = Routes("Service")


@routes.add("GET /healthz", who=ANYONE, answers={200: Health})
def check_health(call: Call) -> dict[str, Any]:
    """Whether this process answers."""
    return {"status": "ok"}


@routes.add("GET /readyz", who=ANYONE, answers={200: Health}, errors=("unavailable",))
def check_readiness(call: Call) -> dict[str, Any]:
    """Whether the store answers, and a worker has been heard from in the last five seconds."""
    if not call.house.pulse.workers_alive():
        raise Refusal(
            "unavailable", "No worker is running, so nobody is paid and no clock runs. Start `spadille worker`."
        )
    return {"status": "ok"}
