"""Guests: play money only, and gone without trace once their last token has run out."""

from events.bootstrap import House
from events.players.erasure import erase_player
from events.scheduling.due import CHORES, Work
from spadille.accounts.players import Player
from spadille.ids import new_player_id
from spadille.rules import PLAY_MONEY, Refusal
from spadille.times import DAY_MS, HOUR_MS, now_ms

WELCOME_CHIPS = 10_000
STAY_MS = 30 * DAY_MS
_PAGE = 1000


def welcome(house: House, name: str) -> Player:
    guest = new_player_id(guest=True)
    extend_stay(house, guest)
    player = house.players.add_guest(guest, name)
    house.cashier.move("grant", guest, WELCOME_CHIPS, PLAY_MONEY, "welcome")
    return player


def extend_stay(house: House, guest: str) -> None:
    # An hour past the token, so that no request of theirs is still under way.
    house.due.put(departure(house, guest), now_ms() + STAY_MS + HOUR_MS)


def departure(house: House, guest: str) -> Work:
    return Work(CHORES, house.store.keys.partition_for(guest), f"guest:{guest}")


def see_off(house: House, guest: str) -> bool:
    """False while a game of theirs is still going."""
    try:
        erase_player(house, guest)
    except Refusal:
        return False
    for start in range(0, house.ledger.count_entries(guest), _PAGE):
        entries = house.ledger.entries(guest, start, start + _PAGE)
        if rows := [entry.encode() for entry in entries if entry.game_id is None]:
            house.store.call("ZREM", house.cashier.journal_key(guest), *rows)
    keys = [house.store.keys.of_player(guest, name) for name in ("profile", "balances", "entries", "seen")]
    house.store.call("UNLINK", *keys)
    house.store.call("SREM", house.players.register_key(guest), guest)
    return True
