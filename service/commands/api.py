import os

import click

from service.cli import host_option, port_option
from service.hosting.launching import address_of, api_command, listen
from spadille.settings import read_settings
from spadille.storage.opening import open_checked_store


@click.command("api")
@host_option
@port_option
def command(host: str, port: int) -> None:
    """Run the API alone, against SPADILLE_REDIS_URL."""
    settings = read_settings(os.environ)
    settings.require("redis_url", "platform_keys", "admin_keys", "secret")
    open_checked_store(settings)
    listener = listen(host, port)
    click.echo(f"The API is listening at {address_of(listener)}")
    words = api_command(listener)
    os.execv(words[0], words)
