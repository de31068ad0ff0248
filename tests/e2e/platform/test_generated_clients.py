"""Clients made from the description, with no edits, pass their type checkers and play every game."""

import gzip
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from spadille.rules import VARIANT_NAMES
from tests.harness.contract import spec
from tests.harness.deployment import PLATFORM_KEY
from tests.harness.tables import Table

RELEASED = gzip.decompress(Path(__file__).with_name("openapi-0.1.0.yaml.gz").read_bytes())
GENERATE = "openapi_python_client generate --path openapi.yaml --output-path generated --fail-on-warning"

pytestmark = pytest.mark.timeout(600)


@pytest.fixture
def run(service, tmp_path):
    """Runs a command in a folder that holds the description and the two players. Gives all that it printed."""
    shutil.copytree(Path(__file__).with_name("clients"), tmp_path, dirs_exist_ok=True)
    (tmp_path / "openapi.yaml").write_bytes(service.anyone.send("GET", "/openapi.yaml").content)
    # The Python generator looks for ruff on the PATH.
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}", "NO_COLOR": "1"}
    env |= {"PYTHONPATH": "generated", "MYPYPATH": "generated"}

    def run(*command):
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout + done.stderr

    return run


def operation_ids():
    return {operation["operationId"] for methods in spec()["paths"].values() for operation in methods.values()}


def assert_every_game_was_played(service, printed):
    reports = json.loads(printed.splitlines()[0])
    games = [Table(service.platform, report["id"]).view() for report in reports]
    assert [(game["variant"], game["status"]) for game in games] == [(name, "finished") for name in VARIANT_NAMES]
    assert reports == [
        {
            "id": game["id"],
            "refusal": "wrong_phase",
            "winners": game["winners"],
            "paid": sum(result["won"] for result in game["results"]),
        }
        for game in games
    ]


def from_the_future(service):
    """Real answers, by path, with values that no description has yet."""
    table = service.table()
    [created], game = table.events(), table.view()
    unknown = created | {"version": 2, "type": "coin_tossed", "data": {"side": "heads"}}
    problem = service.platform.send("GET", "/v1/games/none").json()
    return {
        "/v1/games/a/events": {"items": [created, unknown], "next_cursor": None},
        "/v1/games/a": game | {"variant": "coin_toss", "phase": "tossing"},
        "/v1/games/b": problem | {"code": "coin_lost"},
    }


UNDERSTOOD = ["a table for 100", "skipped coin_tossed 2", "coin_toss", "tossing", "coin_lost"]


def test_the_client_from_openapi_python_client(service, run, tmp_path):
    run(sys.executable, "-m", *GENERATE.split())

    modules = {path.stem.replace("_", "") for path in tmp_path.glob("generated/spadille_client/api/*/[a-z]*.py")}
    assert modules == {name.lower() for name in operation_ids()}
    sources = ("play.py", "future.py", "generated/spadille_client")
    run(sys.executable, "-m", "mypy", "--strict", "--cache-dir", os.devnull, *sources)
    assert_every_game_was_played(service, run(sys.executable, "play.py", service.url, PLATFORM_KEY))
    assert json.loads(run(sys.executable, "future.py", json.dumps(from_the_future(service)))) == UNDERSTOOD


def test_a_client_made_from_the_released_description_still_plays_every_game(service, run, tmp_path):
    (tmp_path / "openapi.yaml").write_bytes(RELEASED)
    run(sys.executable, "-m", *GENERATE.split())

    assert_every_game_was_played(service, run(sys.executable, "play.py", service.url, PLATFORM_KEY))


def test_every_released_schema_keeps_its_name():
    released = yaml.load(RELEASED, yaml.CSafeLoader)["components"]["schemas"]

    assert set(released) - set(spec()["components"]["schemas"]) == set()


def test_the_client_from_openapi_typescript(service, run, tmp_path):
    if not shutil.which("npm"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("The TypeScript client needs Node.js 20+ and npm")
    run("npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline")

    said = run("node_modules/.bin/openapi-typescript", "openapi.yaml", "--output", "api.d.ts")

    assert len(said.splitlines()) == 2, f"More than its name and its result:\n{said}"
    assert set(re.findall(r'operations\["(\w+)"\]', (tmp_path / "api.d.ts").read_text("utf-8"))) >= operation_ids()
    run("node_modules/.bin/tsc")
    assert_every_game_was_played(service, run("node", "play.js", service.url, PLATFORM_KEY))
    assert json.loads(run("node", "future.js", json.dumps(from_the_future(service)))) == UNDERSTOOD
