"""A game in plain words: one sentence for each outbound event."""

from collections.abc import Callable, Mapping
from typing import Any

from spadille.rules.cards import ACE, is_joker
from spadille.rules.engine.bots import bot_name, is_bot_id
from spadille.rules.model import ADMIN, PLATFORM, TABLE, Body
from spadille.rules.variants import VARIANTS

_HOUSE_NAMES = {PLATFORM: "The platform", ADMIN: "An admin", TABLE: "The table"}
_ACES = {ACE: "the Ace of Spades", "AH": "the Ace of Hearts", "AC": "the Ace of Clubs", "AD": "the Ace of Diamonds"}
_PROMPTS = {"re_ante": "pay the re-ante or pass", "buy_back": "buy back or pass", "vote": "vote or pass"}
_CAUSES = {"ace": "is out", "arrested": "is arrested, and is out", "folded": "folds, and is out"}
_PAID_FOR = {"win": "from the pot", "side_bet_win": "from the side bets", "dare": "for the dare"}
_METHODS = {"stab": "stabbed", "poison": "poisoned", "shoot": "shot", "beat": "beaten"}


def _listed(items: list[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items) or "nobody"


def _counted(number: int, thing: str) -> str:
    return f"{number} {thing}" if number == 1 else f"{number} {thing}s"


def _card(card: str) -> str:
    return "a Joker" if is_joker(card) else _ACES.get(card, card)


class _Words:
    """An event's data, and its players' names."""

    def __init__(self, event: Body, names: Mapping[str, str]) -> None:
        self.data: Body = event["data"]
        self.automatic = event.get("automatic")
        self._names = names
        self.actor = self.name(event.get("actor", TABLE))
        self.player = self.name(self.data["player"]) if "player" in self.data else ""

    def __getitem__(self, field: str) -> Any:
        return self.data[field]

    def name(self, player: str) -> str:
        known = self._names.get(player) or _HOUSE_NAMES.get(player)
        return known or (bot_name(player) if is_bot_id(player) else player)

    def who(self, field: str) -> str:
        value = self.data[field]
        return _listed([self.name(player) for player in value]) if isinstance(value, list) else self.name(value)

    def does(self, verb: str) -> str:
        return f"The table, moving for {self.player}, {verb}" if self.automatic else f"{self.player} {verb}"

    def shares(self, field: str) -> str:
        return _listed([f"{each['amount']} to {self.name(each['player'])}" for each in self.data[field]])


def _game_created(e: _Words) -> str:
    game = VARIANTS[e["variant"]].name if e["variant"] in VARIANTS else e["variant"]
    return f"{e.actor} opens a table of {game} with an ante of {e['ante']} {e['currency']}"


def _ante_paid(e: _Words) -> str:
    if e["reason"] == "re_ante":
        return f"{e.player} pays the re-ante of {e['amount']}"
    return f"{e.player}{', a bot,' if e.data.get('bot') else ''} sits down and pays {e['amount']}"


def _turn_started(e: _Words) -> str:
    asked = _PROMPTS.get(e["phase"], "play")
    return f"Turn {e['number']}: {e.who('waiting_for')} to {asked}"


def _cards_drawn(e: _Words) -> str:
    if "cards" not in e.data:
        return e.does(f"draws {_counted(e['count'], 'card')} face down")
    cards = _listed([_card(card) for card in e["cards"]])
    return e.does(f"draws {cards}" if e["count"] == 1 else f"goes for {e['count']} cards and turns {cards}")


def _murder_committed(e: _Words) -> str:
    cop = f", and {e.who('cop')} is the cop" if e["cop"] else ""
    method = _METHODS.get(e["method"], "murdered")
    return f"{e.who('victim')} is {method}: the suspect, {e.who('suspect')}, shows {_card(e['card'])}{cop}"


def _votes_revealed(e: _Words) -> str:
    votes = [f"{e.name(vote['player'])} named {e.name(vote['suspect'])}" for vote in e["votes"]]
    return f"The votes are revealed: {_listed(votes)}" if votes else "No judge has voted"


def _side_bets_settled(e: _Words) -> str:
    if e["reason"] == "refund":
        return f"Nobody bet on {e.who('drawer')}, so the side bets go back: {e.shares('payouts')}"
    return f"The side bets on {e.who('drawer')} win: {e.shares('payouts')}"


def _game_finished(e: _Words) -> str:
    rake = f", less a rake of {e['rake']}" if e["rake"] else ""
    return f"{e.who('winners')} {'wins' if len(e['winners']) == 1 else 'share'} the pot of {e['pot']}{rake}"


def _game_cancelled(e: _Words) -> str:
    if e.data.get("voided"):
        return f"{e.actor} voids the game, and its stakes are settled outside this log"
    reason = f" ({e['reason']})" if e["reason"] else ""
    refunds = f", refunding {e.shares('refunds')}" if e["refunds"] else ""
    return f"{e.actor} cancels the game{reason}{refunds}"


def _payout_completed(e: _Words) -> str:
    means = ", by other means as an admin records" if e.data.get("resolved") else ""
    return f"{e.player} is paid {e['amount']} {_PAID_FOR.get(e['reason'], 'as a refund')}{means}"


SENTENCES: dict[str, Callable[[_Words], str]] = {
    "game_created": _game_created,
    "ante_paid": _ante_paid,
    "player_left": lambda e: f"{e.player} leaves the lobby and gets {e['amount']} back",
    "game_started": lambda e: f"The game starts between {e.who('players')}, with {e.who('dealer')} dealing",
    "turn_started": _turn_started,
    "deadline_extended": lambda e: "The service was down, so the clock starts again",
    "dealer_changed": lambda e: f"{e.player} becomes the dealer",
    "deck_shuffled": lambda e: f"The deck of {_counted(e['size'], 'card')} is shuffled",
    "deck_cut": lambda e: f"{e.player} cuts the deck at {e['position']}",
    "die_rolled": lambda e: e.does(f"rolls a {e['value']}"),
    "cards_drawn": _cards_drawn,
    "player_ready": lambda e: e.does("is ready to turn a card"),
    "player_passed": lambda e: e.does("passes"),
    "player_eliminated": lambda e: f"{e.player} {_CAUSES.get(e['cause'], 'is out')}",
    "player_returned": lambda e: f"{e.player} is back in",
    "player_away": lambda e: f"{e.player} {'has missed two deadlines and is away' if e.automatic else 'steps away'}",
    "player_resumed": lambda e: f"{e.player} is back at the table",
    "joker_kept": lambda e: f"{e.player} keeps a Joker",
    "joker_used": lambda e: f"A Joker saves {e.player}",
    "dare_taken": lambda e: f"{e.player} took the dare and gets {e['amount']} back",
    "final_turns_started": lambda e: f"{e.player} is the last in, and must survive {_counted(e['turns_left'], 'turn')}",
    "final_turn_survived": lambda e: f"{e.player} survives a final turn, with {e['turns_left'] or 'none'} to go",
    "final_turns_failed": lambda e: f"The Ace ends the final turns of {e.player}, and the game goes on",
    "buy_back_paid": lambda e: f"{e.player} pays {e['amount']} to come back if this turn has the Ace",
    "murder_committed": _murder_committed,
    "vote_cast": lambda e: f"{e.player} votes {'for ' + e.who('suspect') if 'suspect' in e.data else 'in secret'}",
    "votes_revealed": _votes_revealed,
    "club_played": lambda e: f"{e.player} plays the Ace of Clubs",
    "heart_used": lambda e: f"The Ace of Hearts saves {e.player}",
    "draw_owed": lambda e: f"The Ace of Diamonds makes {e.player} draw again",
    "ace_taken": lambda e: f"{e.player} swaps a Joker for {_card(e['card'])} that {e.who('holder')} held",
    "ace_held": lambda e: f"{e.player} holds {_card(e['card'])}",
    "cards_stashed": lambda e: f"{e.player} stashes {_counted(len(e['cards']), 'card')}",
    "cards_returned": lambda e: f"{e.player} puts {_counted(len(e['cards']), 'card')} back into the deck",
    "side_bet_placed": lambda e: f"{e.player} bets {e['amount']} that {e.who('on')} draws the Ace next",
    "side_bets_closed": lambda e: f"The side bets close, as {e.who('drawer')} drew the Ace",
    "side_bets_settled": _side_bets_settled,
    "game_finished": _game_finished,
    "game_cancelled": _game_cancelled,
    "payout_completed": _payout_completed,
    "rematch_opened": lambda e: f"{e.actor} opens a rematch, game {e['game_id']}",
}


def tell(shown_event: Body, names: Mapping[str, str]) -> str:
    """Names are used as given, so escape the sentence for wherever it goes."""
    kind = shown_event.get("type")
    try:
        return SENTENCES[str(kind)](_Words(shown_event, names)) + "."
    except (LookupError, TypeError, AttributeError):
        # An event from a later release, or from a damaged file, must not stop the story.
        return f"Something happens that cannot be told in words: {kind}."
