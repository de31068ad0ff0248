"""What a Flask developer expects of any application holds for the API's routes."""

from unittest import mock

import pytest
from flask import got_request_exception, request
from opentelemetry.instrumentation.flask import FlaskInstrumentor
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from tests.harness.client import Client, refusal
from tests.harness.deployment import PLATFORM_KEY


@pytest.fixture(scope="module")
def extended(api):
    """An application with a hook and tracing of its host's."""
    made = api.add_api()
    made.platform, made.seen, made.spans = Client(made.url, PLATFORM_KEY), [], InMemorySpanExporter()
    tracing = TracerProvider()
    tracing.add_span_processor(SimpleSpanProcessor(made.spans))
    FlaskInstrumentor().instrument_app(made.app, tracer_provider=tracing)

    @made.app.before_request
    def look():
        made.seen.append((request.endpoint, request.get_json(silent=True)))
        return ("Closed", 503) if "X-Closed" in request.headers else None

    return made


def test_a_hook_sees_a_request_and_may_read_its_body(extended):
    assert extended.platform.post("/v1/games", {"ante": 7})["ante"] == 7
    assert extended.seen[-1] == ("games.create_game", {"ante": 7})


def test_a_hook_may_answer_in_a_routes_place(extended):
    answer = extended.app.test_client().get("/healthz", headers={"X-Closed": "1"})

    assert (answer.status_code, answer.text, "X-Request-Id" in answer.headers) == (503, "Closed", True)


def test_opentelemetry_makes_a_span_for_a_route(extended):
    extended.platform.send("GET", "/v1/games/none")

    span = extended.spans.get_finished_spans()[-1]
    assert (span.name, span.attributes["http.status_code"]) == ("GET /v1/games/<game_id>", 404)


def test_error_trackers_hear_of_a_fault_and_not_of_a_refusal(extended):
    heard, fault = [], RuntimeError("a fault")

    with got_request_exception.connected_to(lambda _, exception: heard.append(exception), extended.app):
        assert refusal(extended.platform.send("GET", "/v1/games/none")) == (404, "not_found")
        with mock.patch("events.store.games.Games.load", side_effect=fault):
            answer = extended.app.test_client().get(
                "/v1/games/none", headers={"Authorization": f"Bearer {PLATFORM_KEY}"}
            )

    assert (answer.status_code, answer.json["code"], heard) == (500, "internal_error", [fault])
