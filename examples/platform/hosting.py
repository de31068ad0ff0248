"""Scaffolding for the example: both servers on this machine, for as long as it runs."""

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
    environment = {name: value for name, value in os.environ.items() if not name.startswith("SPADILLE_")} | settings
    command = [sys.executable, "-m", "service", "serve", "--port", "0", "--data-dir", str(folder / "spadille")]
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
