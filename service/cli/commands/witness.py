import os
from contextlib import closing
from pathlib import Path

import click
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from service.cli.options import host_option
from service.hosting.launching import address_of, listen, python_module
from service.witness.database import private_key_of
from service.witness.folder import KEY_FILE, KEYS_VARIABLE, open_folder


@click.command("witness")
@host_option
@click.option("--port", default=8001, type=click.IntRange(0, 65535), show_default=True, help="0 takes a free one.")
@click.option(
    "--data-dir",
    default="spadille-witness",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    show_default=True,
    help="The folder of its key and its games, on a local disk.",
)
def command(host: str, port: int, data_dir: Path) -> None:
    """Witness a house's tables, so that nobody knows the next card. It needs no Redis."""
    connection, _ = open_folder(data_dir, os.environ)
    with closing(connection):
        key = Ed25519PrivateKey.from_private_bytes(private_key_of(connection)).public_key().public_bytes_raw().hex()
    listener = listen(host, port)
    address = address_of(listener)
    source = KEYS_VARIABLE if os.environ.get(KEYS_VARIABLE, "").strip(", \t\n") else data_dir / KEY_FILE
    click.echo(f"The witness is listening at {address}")
    click.echo(f"Its public key is {key}")
    click.echo(f"A house sets SPADILLE_WITNESSES={address.replace('//', '//CLIENT_KEY@')}#{key}")
    click.echo(f"CLIENT_KEY is in {source}")
    words = python_module(
        "gunicorn",
        *("--bind", f"fd://{listener.fileno()}"),
        *("--config", "python:service.witness.gunicorn_config"),
        f"service.witness.app:create_app({str(data_dir)!r})",
    )
    # gunicorn imports from its working directory, where a folder may be named like one of ours.
    os.chdir(data_dir)
    os.execv(words[0], words)
