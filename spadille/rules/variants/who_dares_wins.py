"""Who Dares Wins: Suicide, where one long draw earns your ante back."""

from collections.abc import Mapping

from spadille.rules.engine.moves import CUT, DRAW_ANY
from spadille.rules.engine.options import COMMON_OPTIONS, JOKERS, Option
from spadille.rules.engine.play import Play
from spadille.rules.engine.reducers import Effect, take_from_pot
from spadille.rules.engine.side_bets import SIDE_BET
from spadille.rules.engine.state import State
from spadille.rules.model import Event
from spadille.rules.variants.suicide import Draw, Suicide


def _dare_cards(state: State) -> int:
    options = state.table.options
    by_players = options["dare_cards_by_players"]
    fitting = [players for players in by_players if int(players) <= len(state.seats)]
    cards: int = by_players[max(fitting, key=int)] if fitting else options["dare_cards"]
    return cards


def dare(play: Play, draw: Draw) -> bool:
    state = play.state
    pays = state.table.options["dare_refund"] == "always" or not draw.fatal
    if pays and draw.asked >= _dare_cards(state) and draw.player not in state.dared:
        play.emit("dare_taken", {"player": draw.player, "amount": state.table.ante, "reason": "dare"})
    return False


def _dare_taken(state: State, event: Event) -> None:
    state.dared += (event.data["player"],)
    take_from_pot(state, event)


class WhoDaresWins(Suicide):
    id = "who_dares_wins"
    name = "Who Dares Wins"
    summary = "Suicide with a dare: ask for enough cards in one draw, and your ante comes back out of the pot."
    inventor = "Aden Scott"
    options = (
        *COMMON_OPTIONS,
        JOKERS,
        Option("dare_cards", "integer", 10, "How many cards make a draw a dare.", least=2, most=51),
        Option(
            "dare_cards_by_players",
            "by_players",
            {},
            'Replaces dare_cards from a number of players upwards, such as {"3": 8, "5": 6}.',
            least=2,
            most=51,
        ),
        Option(
            "dare_refund",
            "choice",
            "always",
            "Whether every dare gets the ante back, or only one that is survived.",
            choices=("always", "on_survival"),
        ),
    )
    moves = (CUT, DRAW_ANY, SIDE_BET)
    effects: Mapping[str, Effect] = {**Suicide.effects, "dare_taken": _dare_taken}
    steps = (dare, *Suicide.steps)

    def dare_cards(self, state: State) -> int:
        return _dare_cards(state)
