"""Murder: one card a turn, face down. The Ace makes a victim and a suspect, and judges decide the last case."""

from collections.abc import Mapping

from spadille.rules.cards import ACE, CLUB
from spadille.rules.engine.moves import DRAW_ONE, PASS, Move, close_if_answered
from spadille.rules.engine.options import COMMON_OPTIONS, RE_ANTE
from spadille.rules.engine.play import Play
from spadille.rules.engine.reducers import COMMON_EFFECTS, Effect, answered, cards_drawn, deck_shuffled, nothing
from spadille.rules.engine.side_bets import SIDE_BET
from spadille.rules.engine.state import State
from spadille.rules.model import Body, Event, invalid
from spadille.rules.variants.base import Variant

METHODS = {"S": "stab", "H": "poison", "D": "shoot", "C": "beat"}


def _check_vote(state: State, actor: str, body: Body) -> None:
    if body["suspect"] not in state.seats:
        raise invalid("Vote for the id of a player at this table.", "suspect")


def _vote(play: Play, judge: str, body: Body) -> None:
    if body["suspect"] in play.state.out:
        raise invalid("That player is out. Vote for one of the two who are still in.", "suspect")
    play.act("vote_cast", {"player": judge, "suspect": body["suspect"]})
    close_if_answered(play)


def _verdict(play: Play, victim: str, suspect: str) -> None:
    votes = play.state.votes
    play.emit("votes_revealed", {"votes": [{"player": judge, "suspect": vote} for judge, vote in votes.items()]})
    named = list(votes.values())
    convicted = named and named.count(suspect) >= named.count(victim)
    play.finish((victim if convicted else suspect,))


def _cards_drawn(state: State, event: Event) -> None:
    cards_drawn(state, event)
    state.last_cards = {**state.last_cards, event.data["player"]: event.data["cards"][0]}


def _deck_shuffled(state: State, event: Event) -> None:
    deck_shuffled(state, event)
    state.last_cards = {}


def _murder_committed(state: State, event: Event) -> None:
    state.last_murder = data = event.data
    if data["from_deck"]:
        state.deck = state.deck[1:]
    if data["cop"]:
        state.judges += (data["victim"],)


def _vote_cast(state: State, event: Event) -> None:
    state.votes = {**state.votes, event.data["player"]: event.data["suspect"]}
    answered(state, event)


class Murder(Variant):
    id = "murder"
    name = "Murder"
    summary = "One card a turn, face down. The Ace makes a victim, a suspect and perhaps a cop; judges pick the winner."
    inventor = "Jeffrey Hope"
    min_players = 4
    max_players = 52
    passes = 7
    face_down = True
    options = (*COMMON_OPTIONS, RE_ANTE)
    moves = (
        DRAW_ONE,
        Move(
            "vote",
            ("vote",),
            _vote,
            choices=lambda state, _: {"suspect": {"one_of": list(state.still_in)}},
            check=_check_vote,
        ),
        PASS,
        SIDE_BET,
    )
    effects: Mapping[str, Effect] = {
        **COMMON_EFFECTS,
        "cards_drawn": _cards_drawn,
        "deck_shuffled": _deck_shuffled,
        "murder_committed": _murder_committed,
        "vote_cast": _vote_cast,
        "votes_revealed": nothing,
    }

    def draw(self, play: Play, player: str, body: Body) -> None:
        cards = play.state.deck[:1]
        play.draw(player, 1, cards)
        if ACE in cards:
            self._murder(play, player)
        else:
            play.pass_left(player)

    def _murder(self, play: Play, victim: str) -> None:
        state = play.state
        *bystanders, suspect, _ = state.round_from(victim)
        from_deck = suspect not in state.last_cards
        card = state.deck[0] if from_deck else state.last_cards[suspect]
        cop = next((player for player in bystanders if state.last_cards.get(player) == CLUB), None)
        case = {"victim": victim, "suspect": suspect, "card": card, "method": METHODS[card[1]], "cop": cop}
        play.emit("murder_committed", {**case, "from_deck": from_deck})
        play.eliminate(victim, "ace")
        if cop:
            play.eliminate(suspect, "arrested")
        if bystanders:
            self.after_going_out(play, victim)
        else:
            _verdict(play, victim, suspect)

    def carry_on(self, play: Play) -> None:
        state = play.state
        if len(state.still_in) == 2 and state.judges:
            play.wait_for(sorted(state.judges, key=state.seats.index), "vote")
        else:
            super().carry_on(play)

    def close_prompt(self, play: Play) -> None:
        if play.state.phase == "vote":
            self.deal(play)
        else:
            super().close_prompt(play)
