"""The flags that several commands take."""

from pathlib import Path

import click

host_option = click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
port_option = click.option(
    "--port", default=8000, type=click.IntRange(0, 65535), show_default=True, help="0 takes a free one."
)
data_dir_option = click.option(
    "--data-dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder of the private Redis and its keys. Without SPADILLE_REDIS_URL, ./spadille-data by default.",
)
