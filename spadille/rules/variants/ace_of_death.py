"""Ace of Death: the deck is dealt out, and everyone turns a card at the same moment."""

from spadille.rules.cards import ACE
from spadille.rules.commands import Draw
from spadille.rules.declaring import EventData
from spadille.rules.engine.moves import DRAW_ONE
from spadille.rules.engine.options import COMMON_OPTIONS, Option
from spadille.rules.engine.play import Play
from spadille.rules.engine.reducers import answered
from spadille.rules.engine.side_bets import SIDE_BET
from spadille.rules.engine.state import Players, State
from spadille.rules.events import OfPlayer
from spadille.rules.model import Event
from spadille.rules.variants.base import Variant
from spadille.rules.words import Words


class PlayerReady(OfPlayer, name="player_ready", begins=Draw):
    """Ace of Death: a player is ready. Once all are, each gets a cards_drawn."""

    def sentence(self, say: Words) -> str:
        return say.does(self.player, "is ready to turn a card")


class AceOfDeath(Variant):
    id = "ace_of_death"
    name = "Ace of Death"
    summary = "The deck is dealt out and all turn a card together, until someone turns the Ace of Spades and is out."
    inventor = "Patrick Nance"
    max_players = 52
    options = (
        *COMMON_OPTIONS,
        Option("tournament", "boolean", True, "Play until one is left. If false, the first loser ends the game."),
    )
    moves = (DRAW_ONE, SIDE_BET)
    events = (PlayerReady,)

    def reduce(self, state: State, data: EventData, event: Event) -> None:
        if isinstance(data, PlayerReady):
            answered(state, data.player)

    def first_to_play(self, state: State) -> Players:
        # Dealing round the table and turning together is the same as taking one card each off the top.
        return state.playing_order()[: len(state.deck)]

    def draw(self, play: Play, player: str, move: Draw) -> None:
        state = play.state
        play.act(PlayerReady(player))
        if state.waiting_for:
            return
        turned = {play.turn_card(holder): holder for holder in self.first_to_play(state)}
        if ACE not in turned:
            play.wait_for(self.first_to_play(state))
            return
        loser = turned[ACE]
        play.close_bets(loser)
        play.eliminate(loser, "ace")
        if state.table.options["tournament"]:
            self.after_going_out(play, loser)
        else:
            play.finish(state.still_in)

    def coming_order(self, state: State) -> Players:
        return state.playing_order()
