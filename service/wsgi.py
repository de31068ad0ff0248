"""The API for any WSGI server: `gunicorn -k gevent service.wsgi:app`. It is set up from the environment."""

import os
from functools import cache

from flask import Flask

from events.store.archive_index import open_store_for_play
from service.assembly import assemble
from spadille.settings import read_settings

app: Flask


def create_app() -> Flask:
    """Each starts threads of its own, so call it after the server has forked."""
    settings = read_settings(os.environ)
    settings.require("redis_url", "platform_keys", "admin_keys", "secret")
    return assemble(settings, open_store_for_play(settings))[0]


@cache
def __getattr__(name: str) -> Flask:
    """`app` is made when first asked for, so that importing `create_app` starts nothing."""
    if name != "app":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return create_app()
