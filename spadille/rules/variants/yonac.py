"""Yonac: collect the most cards without taking the Ace of Spades. The other Aces have powers."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from math import factorial

from spadille.rules.cards import ACE, CLUB, DIAMOND, HEART, Cards, is_ace, is_joker
from spadille.rules.engine.moves import CUT, Bar, Move, chosen_count, count_choices, make_draw, waited_for
from spadille.rules.engine.options import COMMON_OPTIONS, JOKERS, Option
from spadille.rules.engine.play import Play
from spadille.rules.engine.reducers import COMMON_EFFECTS, Effect, cards_drawn, nothing, without
from spadille.rules.engine.side_bets import SIDE_BET
from spadille.rules.engine.state import State
from spadille.rules.model import Body, Event, Json, invalid
from spadille.rules.variants.base import Variant

HOLDABLE = (HEART, CLUB)


def _owned(state: State, player: str) -> Cards:
    return (*state.stashes.get(player, ()), *(card for card, holder in state.holders.items() if holder == player))


def _put_back(play: Play, player: str, cards: Iterable[str]) -> None:
    play.emit("cards_returned", {"player": player, "cards": list(cards)})


def _stash_set(play: Play, player: str) -> None:
    if play.state.open_set:
        play.emit("cards_stashed", {"player": player, "cards": list(play.state.open_set)})


def _take_ace(play: Play, player: str) -> None:
    state = play.state
    if state.holders.get(HEART) == player:
        play.emit("heart_used", {"player": player})
        _put_back(play, player, state.open_set)
    else:
        ends = len(state.still_in) <= state.table.options["threshold"]
        play.eliminate(player, "ace")
        _put_back(play, player, state.open_set + _owned(state, player))
        if ends:
            play.finish((_best_survivor(state),))
            return
    play.shuffle(state.deck)
    play.pass_left(player)


def _best_survivor(state: State) -> str:
    def standing(player: str) -> tuple[int, ...]:
        cards = _owned(state, player)
        return len(cards), HEART in cards, CLUB in cards, DIAMOND in cards, state.last_turns.get(player, 0)

    return max(reversed(state.playing_order()), key=standing)  # Of equals, max keeps the first that it meets.


def _keep_set(play: Play, player: str, prefer: str) -> None:
    state = play.state
    wanted = sorted(HOLDABLE, key=lambda card: card != prefer)
    takeable = [card for card in wanted if state.holders.get(card, player) != player]
    for joker, card in zip(filter(is_joker, state.open_set), takeable, strict=False):
        play.emit("ace_taken", {"player": player, "holder": state.holders[card], "card": card, "joker": joker})
    for card in state.open_set:
        if card in HOLDABLE:
            play.emit("ace_held", {"player": player, "card": card})
    _stash_set(play, player)
    play.pass_left(player)


def _may_play_club(state: State, actor: str) -> Bar | None:
    if bar := waited_for(state, actor):
        return bar
    if state.holders.get(CLUB) != actor:
        return "wrong_phase", "You do not hold the Ace of Clubs. Draw instead."
    if state.open_set:
        return "wrong_phase", "The Ace of Diamonds makes you draw again."
    return None


def _play_club(play: Play, player: str, body: Body) -> None:
    play.act("club_played", {"player": player})
    card = play.turn_card(player)
    if card == DIAMOND:
        _stash_set(play, player)
        card = play.turn_card(player)
    if card == ACE:
        play.close_bets(player)
        play.finish((player,))
    else:
        _keep_set(play, player, HEART)


def _draw_choices(state: State, actor: str) -> Json:
    return {**count_choices(state, actor), "prefer": {"one_of": list(HOLDABLE)}}


def _check_draw(state: State, actor: str, body: Body) -> None:
    if body.get("prefer", HEART) not in HOLDABLE:
        raise invalid(f"Prefer {HEART} or {CLUB}.", "prefer")


def _stash(state: State, player: str, cards: Iterable[str]) -> None:
    state.stashes = {**state.stashes, player: (*state.stashes.get(player, ()), *cards)}


def _out_of_set(state: State, cards: list[str]) -> None:
    state.open_set = tuple([card for card in state.open_set if card not in cards])


def _cards_drawn(state: State, event: Event) -> None:
    cards_drawn(state, event)
    state.open_set += tuple(event.data["cards"])
    state.last_turns = {**state.last_turns, event.data["player"]: state.turn}


def _cards_stashed(state: State, event: Event) -> None:
    _out_of_set(state, event.data["cards"])
    _stash(state, event.data["player"], event.data["cards"])


def _cards_returned(state: State, event: Event) -> None:
    player, cards = event.data["player"], event.data["cards"]
    _out_of_set(state, cards)
    state.stashes = {**state.stashes, player: tuple(c for c in state.stashes.get(player, ()) if c not in cards)}
    state.holders = {card: holder for card, holder in state.holders.items() if card not in cards}
    state.deck += tuple(cards)


def _ace_held(state: State, event: Event) -> None:
    _out_of_set(state, [event.data["card"]])
    state.holders = {**state.holders, event.data["card"]: event.data["player"]}


def _ace_taken(state: State, event: Event) -> None:
    data = event.data
    _out_of_set(state, [data["joker"]])
    _stash(state, data["holder"], [data["joker"]])
    state.holders = without(state.holders, data["card"])
    state.open_set += (data["card"],)


def _spending(card: str) -> Effect:
    def spent(state: State, event: Event) -> None:
        state.holders = without(state.holders, card)
        _stash(state, event.data["player"], [card])

    return spent


@lru_cache(maxsize=256)
def _ace_by_turn(plain: int, jokers: int, diamond: bool, aces_in_set: int) -> tuple[Fraction, ...]:
    """Follows single draws through each deck that they can leave. `plain` cards do nothing to the deck."""
    chances = []
    # Whole numbers are far faster than fractions. No run of draws meets one size of deck more than three times,
    # so every division below is exact.
    certain = factorial(plain + jokers + aces_in_set + 2) ** 3
    decks = {(plain, jokers, diamond): certain}
    while decks:
        # A draw is (plain, Jokers, is the Diamond in the deck, Aces in the set). The Diamond adds one to the turn.
        draws = [(*deck, aces_in_set, chance) for deck, chance in decks.items()]
        decks, hit, aces_in_set = defaultdict(int), 0, 0
        while draws:
            plain, jokers, diamond, aces, chance = draws.pop()
            each = chance // (plain + jokers + diamond + 1)
            hit += each
            if diamond:
                draws.append((plain, jokers, False, 1, each))
            if plain:
                decks[plain - 1, jokers, diamond] += each * plain
            if jokers:  # A Joker sends the set's Aces back, and one of those is the Diamond.
                decks[plain + max(aces - 1, 0), jokers - 1, diamond or aces > 0] += each * jokers
        chances.append(Fraction(hit, certain))
    return tuple(chances)


class Yonac(Variant):
    id = "yonac"
    name = "Yonac"
    summary = "Stash the most cards without taking the Ace of Spades. The other three Aces, and Jokers, have powers."
    inventor = "Johann Tutor and Gaetan Boue"
    max_players = 52
    keeps_stashes = True
    sets_records = True
    options = (
        *COMMON_OPTIONS,
        JOKERS,
        Option("threshold", "integer", 3, "With this many in or fewer, the next out ends the game.", least=2, most=52),
    )
    moves = (
        CUT,
        Move("draw", ("turn",), make_draw, choices=_draw_choices, check=_check_draw),
        Move("play-club", ("turn",), _play_club, guard=_may_play_club),
        SIDE_BET,
    )
    effects: Mapping[str, Effect] = {
        **COMMON_EFFECTS,
        "cards_drawn": _cards_drawn,
        "cards_stashed": _cards_stashed,
        "cards_returned": _cards_returned,
        "draw_owed": nothing,
        "ace_held": _ace_held,
        "ace_taken": _ace_taken,
        "heart_used": _spending(HEART),
        "club_played": _spending(CLUB),
    }

    def draw(self, play: Play, player: str, body: Body) -> None:
        state = play.state
        cards = state.deck[: chosen_count(state, body)]
        prefer = body.get("prefer", HEART)
        play.draw(player, len(cards), cards, **({} if prefer == HEART else {"prefer": prefer}))
        aces = tuple(filter(is_ace, state.open_set))
        if ACE in aces:
            _take_ace(play, player)
        elif aces and any(map(is_joker, state.open_set)):
            _put_back(play, player, aces)
            _stash_set(play, player)
            play.shuffle(state.deck)
            play.pass_left(player)
        elif DIAMOND in cards:
            play.emit("draw_owed", {"player": player})
        else:
            _keep_set(play, player, prefer)

    def draw_counts(self, state: State) -> Iterable[int]:
        return range(1, len(state.deck) + 1)

    def ace_by_turn(self, state: State) -> Iterable[Fraction]:
        jokers, diamond = sum(map(is_joker, state.deck)), DIAMOND in state.deck
        return _ace_by_turn(len(state.deck) - jokers - diamond - 1, jokers, diamond, sum(map(is_ace, state.open_set)))
