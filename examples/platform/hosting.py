"""Scaffolding for the example: the servers on this machine, for as long as it runs."""

import logging
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from flask import Flask
from werkzeug.serving import make_server


@contextmanager
def serving(app: Flask, port: int) -> Iterator[str]:
    """Gives the app's address."""
    logging.getLogger("werkzeug").setLevel(logging.WARNING)
    server = make_server("127.0.0.1", port, app, threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.port}"
    finally:
        server.shutdown()


@contextmanager
def spadille_serve(folder: Path, settings: dict[str, str]) -> Iterator[str]:
    """`spadille serve` with these settings and none of the user's. Gives its address."""
    command, environment = _command(folder, "serve", "--port", "0"), _environment() | settings
    log = folder / "spadille.log"
    with (
        log.open("w") as errors,
        subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=errors, text=True) as process,
    ):
        try:
            ready = next((line for line in process.stdout or () if line.startswith("Spadille is ready at")), None)
            if ready is None:
                sys.exit(f"Spadille did not start.\n{log.read_text()}")
            yield ready.split()[-1]
        finally:
            process.terminate()
            process.communicate()


def spadille_reconcile(folder: Path, statement: Path) -> subprocess.CompletedProcess[str]:
    command = _command(folder, "reconcile", "--wallet", str(statement))
    return subprocess.run(command, env=_environment(), capture_output=True, text=True, check=False)


def _command(folder: Path, *words: str) -> list[str]:
    return [sys.executable, "-m", "service", *words, "--data-dir", str(folder / "spadille")]


def _environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if not name.startswith("SPADILLE_")}
