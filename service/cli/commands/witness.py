import os
from pathlib import Path

import click

from service.cli.options import host_option
from service.hosting.launching import address_of, listen, witness_command
from service.witness.folder import KEY_FILE, KEYS_VARIABLE, keys_in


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
    key, _ = keys_in(data_dir, os.environ)
    listener = listen(host, port)
    address = address_of(listener)
    source = KEYS_VARIABLE if os.environ.get(KEYS_VARIABLE, "").strip(", \t\n") else data_dir / KEY_FILE
    click.echo(f"The witness is listening at {address}")
    click.echo(f"Its public key is {key}")
    click.echo(f"A house sets SPADILLE_WITNESSES={address.replace('//', '//CLIENT_KEY@')}#{key}")
    click.echo(f"CLIENT_KEY is in {source}")
    words = witness_command(listener, data_dir)
    os.chdir(data_dir)
    os.execv(words[0], words)
