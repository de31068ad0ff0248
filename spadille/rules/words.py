"""What the sentences of events are made from."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from spadille.rules.cards import ACE, is_joker
from spadille.rules.model import ADMIN, PLATFORM, TABLE

_BOT_NAMES = ("Deuce", "Trey", "Cater", "Cinque", "Sice", "Knave", "Basto", "Manille")
_HOUSE_NAMES = {PLATFORM: "The platform", ADMIN: "An admin", TABLE: "The table"}
_ACES = {ACE: "the Ace of Spades", "AH": "the Ace of Hearts", "AC": "the Ace of Clubs", "AD": "the Ace of Diamonds"}


def bot_name(bot: str) -> str:
    """`bot-1` is Deuce; once the names run out they come round again, numbered."""
    lap, place = divmod(int(bot.removeprefix("bot-")) - 1, len(_BOT_NAMES))
    return f"{_BOT_NAMES[place]} {lap + 1}" if lap else _BOT_NAMES[place]


def listed(items: list[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items) or "nobody"


def counted(number: int, thing: str) -> str:
    return f"{number} {thing}" if number == 1 else f"{number} {thing}s"


def card_name(card: str) -> str:
    return "a Joker" if is_joker(card) else _ACES.get(card, card)


class Words(NamedTuple):
    """What a sentence needs besides its event's data."""

    actor: str
    automatic: bool
    players: Mapping[str, str]
    games: Mapping[str, str]
    prompts: Mapping[str, str]

    def name(self, player: str) -> str:
        known = self.players.get(player) or _HOUSE_NAMES.get(player)
        return known or (bot_name(player) if re.fullmatch(r"bot-[1-9][0-9]{0,2}", player) else player)

    def names(self, players: list[str]) -> str:
        return listed([self.name(player) for player in players])

    def does(self, player: str, verb: str) -> str:
        name = self.name(player)
        return f"The table, moving for {name}, {verb}" if self.automatic else f"{name} {verb}"
