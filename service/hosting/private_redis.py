"""A real Redis of our own: durable, never evicting, and reachable only through a socket in the data folder."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from service.hosting.children import Child, stop_together
from service.hosting.data_folder import DataFolder
from service.hosting.redis_program import find_server, install_advice
from spadille.settings import SetupError
from spadille.storage.connections import STORE_ERRORS, connect
from spadille.storage.opening import LOADING_SECONDS


@contextmanager
def private_redis(folder: DataFolder, lock: int) -> Iterator[Child]:
    program = find_server()
    if program is None:
        raise SetupError(
            f"No Redis or Valkey 7.0+ was found. Set SPADILLE_REDIS_URL, or install one:\n\n    {install_advice()}\n"
        )
    log = folder.redis_folder / "redis.log"
    options = {
        "port": "0",
        "unixsocket": str(folder.socket),
        "unixsocketperm": "600",
        "dir": str(folder.redis_folder),
        "logfile": str(log),
        "appendonly": "yes",
        "appendfsync": "always",
        "save": "",
        "maxmemory-policy": "noeviction",
    }
    redis = Child(
        "Redis server", [program, *(word for name, value in options.items() for word in (f"--{name}", value))], [lock]
    )
    try:
        if not wait_for_answer(folder, lambda: redis.running):
            last_lines = log.read_text(errors="replace").splitlines()[-5:] if log.exists() else []
            raise SetupError("\n".join([f"Redis did not start. The end of {log}:", *last_lines]))
        yield redis
    finally:
        stop_together([redis])


def wait_for_answer(folder: DataFolder, worth_waiting: Callable[[], bool]) -> bool:
    give_up = time.monotonic() + LOADING_SECONDS
    with connect(folder.redis_url) as client:
        while worth_waiting() and time.monotonic() < give_up:
            try:
                return bool(client.ping())
            except STORE_ERRORS:
                time.sleep(0.05)
    return False
