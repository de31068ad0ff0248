"""`service.wsgi` under servers that know nothing of it."""

import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from service.hosting.launching import listen
from tests.harness.client import at_once
from tests.harness.contract import spec
from tests.harness.processes import Process, environment, free_port
from tests.harness.tables import Table

FLASK = [sys.executable, "-m", "flask", "--app", "service.wsgi"]
GUNICORN = [sys.executable, "-m", "gunicorn", "--no-control-socket", "--bind", "127.0.0.1:{port}"]
SERVERS = {
    "gevent": [*GUNICORN, "-k", "gevent", "service.wsgi:app"],
    "threads": [*GUNICORN, "--threads", "16", "service.wsgi:create_app()"],
    "flask run": [*FLASK, "run", "--port", "{port}"],
}


@pytest.mark.parametrize("command", SERVERS.values(), ids=SERVERS)
def test_games_are_played_streamed_and_long_polled(api, tmp_path, command):
    port = free_port()
    url, words = f"http://127.0.0.1:{port}", [word.format(port=port) for word in command]
    platform = api.platform.at(url)

    def play():
        table = Table(platform, api.table(max_players=2).id)
        with platform.stream(f"{table.path}/stream") as stream, ThreadPoolExecutor() as pool:
            waiting = pool.submit(platform.get, f"{table.path}/events", after=1, wait=30)
            table.seat(api.player().at(url), api.player().at(url))
            assert waiting.result()["items"][0]["type"] == "ante_paid"
            streamed = stream.until(table.play_out()["version"])
        assert [event["type"] for event in streamed] == [event["type"] for event in table.events()]

    with Process(words, tmp_path / "server.log", environment(api.settings)) as server:
        server.wait_for("Listening at|Running on")
        at_once([play] * 4)

    assert "Traceback" not in server.output


def test_flask_routes_lists_every_operation(api):
    listed = subprocess.run([*FLASK, "routes"], env=environment(api.settings), capture_output=True, text=True).stdout

    rules = {line.split()[-1] for line in listed.splitlines()}
    assert {path.replace("{", "<").replace("}", ">") for path in spec()["paths"]} <= rules


@pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="This machine has no IPv6")
def test_listening_on_every_ipv6_address_takes_ipv4_too():
    with listen("::", 0) as listener, socket.create_connection(("127.0.0.1", listener.getsockname()[1])):
        client, address = listener.accept()
        client.close()

    assert address[0] == "::ffff:127.0.0.1"
