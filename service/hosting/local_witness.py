"""A witness beside the service, on loopback, with its key and its games in the data folder."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from service.hosting.children import Child, stop_together
from service.hosting.launching import address_of, listen, witness_command
from service.witness.folder import keys_in

FOLDER_NAME = "witness"


class LocalWitness(NamedTuple):
    url: str
    key: str
    # For SPADILLE_WITNESSES, so it holds a client key.
    entry: str
    folder: Path
    child: Child


@contextmanager
def local_witness(data_dir: Path, environment: Mapping[str, str], locks: Sequence[int]) -> Iterator[LocalWitness]:
    folder = data_dir.resolve() / FOLDER_NAME
    key, client_keys = keys_in(folder, environment)
    # Any port will do, as a table finds its witness by key. Held here, so that it stays while the witness restarts.
    with listen("127.0.0.1", 0) as listener:
        url, command = address_of(listener), witness_command(listener, folder)
        entry = url.replace("//", f"//{quote(client_keys[0], safe='')}@") + f"#{key}"
        child = Child("witness", command, [*locks, listener.fileno()], environment, working_folder=folder)
        try:
            yield LocalWitness(url, key, entry, folder, child)
        finally:
            stop_together([child])
