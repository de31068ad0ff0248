"""Read models and due lists are all sorted sets, changed by the append that makes them true."""

from typing import NamedTuple


class Change(NamedTuple):
    """`key` is a name within the game's partition. With no score, the member is removed."""

    key: str
    member: str
    score: int | None
