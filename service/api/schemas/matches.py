"""Asking for a table."""

from service.api.schemas.games import NewGame


class NewMatch(NewGame):
    """The settings of a public table. `start_on_expiry` is true by default."""

    EXAMPLE = {"variant": "suicide", "ante": 100, "currency": "CHIP", "max_players": 4}

    class Meta:
        exclude = tuple(name for name in ("private", "reserved", "metadata") if name in NewGame().fields)
