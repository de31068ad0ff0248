"""Bots choose from the actions that a view would offer them, so they know nothing that a player does not."""

import re
from random import Random

from spadille.rules.model import Json

_NAMES = ("Deuce", "Trey", "Cater", "Cinque", "Sice", "Knave", "Basto", "Manille")
_BOLD_DRAW = 12


def is_bot_id(player: str) -> bool:
    return re.fullmatch(r"bot-[1-9][0-9]{0,2}", player) is not None


def bot_name(bot: str) -> str:
    """`bot-1` is Deuce; once the names run out they come round again, numbered."""
    lap, place = divmod(int(bot.removeprefix("bot-")) - 1, len(_NAMES))
    return f"{_NAMES[place]} {lap + 1}" if lap else _NAMES[place]


def choose(offered: list[Json], luck: Random) -> tuple[str, Json]:
    """The move and body of a bot that the table is waiting for."""
    named = {action["name"]: action for action in offered}
    if "vote" in named:
        return "vote", {"suspect": luck.choice(named["vote"]["suspect"]["one_of"])}
    if "cut" in named and luck.random() < 0.15:
        return "cut", {"position": luck.randint(1, named["cut"]["position"]["max"])}
    for name, appetite in (("ante", 1.0), ("roll", 1.0), ("buy-back", 0.5), ("play-club", 0.3)):
        if name in named and luck.random() < appetite:
            return name, {}
    if "draw" not in named:
        return "pass", {}
    if "count" not in named["draw"]:
        return "draw", {}
    left = named["draw"]["count"]["max"]
    if left > 3 * _BOLD_DRAW and luck.random() < 0.15:
        return "draw", {"count": _BOLD_DRAW}
    return "draw", {"count": luck.randint(1, 1 + left // 8)}
