"""The `spadille` command. Each module of `service.cli.commands` is one subcommand, imported only when needed."""

import importlib
import pkgutil
from pathlib import Path
from typing import Any

import click

from service.cli import commands
from spadille.logs import start_logging
from spadille.settings import SetupError

# `import_` is `import`, and `check_wallet` is `check-wallet`.
_MODULES = {
    module.name.rstrip("_").replace("_", "-"): module.name for module in pkgutil.iter_modules(commands.__path__)
}

host_option = click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
port_option = click.option(
    "--port", default=8000, type=click.IntRange(0, 65535), show_default=True, help="0 takes a free one."
)
data_dir_option = click.option(
    "--data-dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder of the private Redis and its keys. Without SPADILLE_REDIS_URL, ./spadille-data by default.",
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        command: click.Command = importlib.import_module(f"{commands.__name__}.{_MODULES[cmd_name]}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except SetupError as error:
            raise click.ClickException(str(error)) from None


@click.group("spadille", cls=_Commands)
@click.version_option(package_name="spadille")
def main() -> None:
    """A server for Suicide and six other card games about the Ace of Spades. Start with `spadille serve`."""
    start_logging()
