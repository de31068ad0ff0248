"""The shape of each event's `data`, for the OpenAPI document."""

from marshmallow import Schema

from service.contract.game_fields import card, cards, flag, many, moment, money, number, one_of, text, texts
from service.contract.views import CardsDrawn, MurderCommitted, SideBet, TableSettings, Vote
from spadille.rules.model import IN_PLAY


class _OfPlayer(Schema):
    player = text("The player's id.")


class _Staked(Schema):
    transaction_id = text("Of the debit, if money moved. For the platform and admins.", required=False)


class _ByAdmin(Schema):
    by = text("Which admin key acted, if one did. For admins.", required=False)


class Payout(_OfPlayer):
    """Money now owed. payout_completed follows when it arrives, except for a bot."""

    amount = money("Never 0.")


class GameCreated(TableSettings):
    """A table was opened. The event's actor is its creator."""

    game_id = text("The game's id.")
    invited = texts("The players of the game before a private rematch, who need no invite.")
    deadline = moment("When the lobby expires.")
    rules_version = number("The edition of the rules that the game is played by.")


class AntePaid(_OfPlayer, _Staked):
    """A player took the next seat, or paid a re-ante."""

    amount = money("Added to the pot.")
    reason = one_of(("ante", "re_ante"), "An ante takes a seat; a re-ante answers the prompt.")
    bot = flag("The player is a bot, whose stake comes from no wallet.")
    client_seed = text("The player's part in every shuffle. Only with the first ante.", required=False)


class PlayerLeft(_OfPlayer):
    """A player left the lobby. Those in later seats move up."""

    amount = money("Their ante, taken out of the pot.")
    reason = one_of(("refund",), "Why the money moves.")


class GameStarted(Schema):
    """The seats are fixed and play begins."""

    players = texts("In seat order.")
    dealer = text("The first dealer.")


class TurnStarted(Schema):
    """A turn or a prompt began."""

    phase = one_of(IN_PLAY, "A turn, or which prompt.")
    waiting_for = texts("Who must move.")
    deadline = moment("When the table moves for them.")
    number = number("Send it as `turn` with a move.")


class DeadlineExtended(_ByAdmin):
    """The service was down, or the game was held, so the clock of this turn, prompt or lobby starts again."""

    deadline = moment("The new deadline.")
    number = number("Of the turn; 0 in the lobby.")


class DealerChanged(_OfPlayer):
    """This player deals from now on."""


class DeckShuffled(Schema):
    """The deck was shuffled, after any cards had gone back into it."""

    size = number("Cards in the deck now.")
    passes = number("7 in Murder, else 1.")
    order = cards("Top card first. Only once the game is over.", required=False)


class DeckCut(_OfPlayer):
    """A player cut the deck."""

    position = number("How many cards went from the top to the bottom.")


class DieRolled(_OfPlayer):
    """Assassin Ace: a player rolled, and must draw this many cards."""

    value = number("From 1 to 6.")


class PlayerReady(_OfPlayer):
    """Ace of Death: a player is ready. Once all are, each gets a cards_drawn."""


class PlayerPassed(_OfPlayer):
    """A player declined a re-ante, a buy-back or the vote."""


class PlayerEliminated(_OfPlayer):
    """A player is out, and loses any Jokers that they held."""

    cause = one_of(("ace", "arrested", "folded"), "Folded means that they passed a re-ante that others paid.")


class PlayerReturned(_OfPlayer):
    """Assassin Ace: a player who was out is in again."""


class PlayerAway(_OfPlayer):
    """A player left in play, or missed two deadlines in a row. The table plays for them, and they can still win."""


class PlayerResumed(_OfPlayer):
    """A player who was away is back."""


class JokerKept(_OfPlayer):
    """A player turned a Joker, and holds it against the Ace."""

    card = card("The Joker.")


class JokerUsed(_OfPlayer):
    """A Joker saved a player. It goes back into the deck with the Ace."""

    card = card("The Joker.")


class DareTaken(_OfPlayer):
    """Who Dares Wins: a player's dare earned their ante back."""

    amount = money("Taken out of the pot.")
    reason = one_of(("dare",), "Why the money moves.")


class FinalTurnsStarted(_OfPlayer):
    """Assassin Ace: the last player in must now survive alone."""

    turns_left = number("How many turns.")


class FinalTurnSurvived(_OfPlayer):
    """Assassin Ace: the last player in survived a final turn."""

    turns_left = number("At 0 they win.")


class FinalTurnsFailed(_OfPlayer):
    """Assassin Ace: the Ace came in a final turn. The player stays in, and others return."""


class BuyBackPaid(_OfPlayer, _Staked):
    """Assassin Ace: a player who is out paid to come back if the next final turn has the Ace."""

    amount = money("Added to the pot.")
    reason = one_of(("buy_back",), "Why the money moves.")
    bot = flag("The player is a bot, whose stake comes from no wallet.")


class VoteCast(_OfPlayer):
    """Murder: a judge voted."""

    suspect = text("For whom. Only that judge sees it until the game is over.", required=False)


class VotesRevealed(Schema):
    """Murder: the last case is judged."""

    votes = many(Vote, "In the order cast. Empty if nobody voted.")


class ClubPlayed(_OfPlayer):
    """Yonac: a player stashed their held Ace of Clubs, to turn a card for the game."""


class HeartUsed(_OfPlayer):
    """Yonac: a player's held Ace of Hearts saved them, and went to their stash."""


class DrawOwed(_OfPlayer):
    """Yonac: the Ace of Diamonds makes the player draw again, within the same turn and deadline."""


class AceTaken(_OfPlayer):
    """Yonac: a Joker in the player's set was swapped for an Ace that another player held."""

    holder = text("Who loses the Ace, and stashes the Joker.")
    joker = card("It leaves the set.")
    card = card("The Ace. It joins the set.")


class AceHeld(_OfPlayer):
    """Yonac: a player holds an Ace from their set."""

    card = card("AH or AC.")


class CardsStashed(_OfPlayer):
    """Yonac: cards went from the set to the player's stash."""

    cards = cards("The cards.")


class CardsReturned(_OfPlayer):
    """Yonac: cards went back into the deck from the set, and if the player is out, from their stash and hand."""

    cards = cards("The cards.")


class SideBetPlaced(SideBet, _Staked):
    """A player who is out bet on who draws the Ace next."""

    reason = one_of(("side_bet",), "Why the money moves.")
    pool = number("The pool's number.")


class SideBetsClosed(Schema):
    """The Ace decided a pool that has bets. side_bets_settled follows shortly."""

    pool = number("The pool's number.")
    drawer = text("Who drew the Ace.")


class SideBetsSettled(SideBetsClosed):
    """A decided pool was shared out."""

    payouts = many(Payout, "One for each player who gets anything.")
    reason = one_of(("side_bet_win", "refund"), "A refund if no bet was right.")


class GameFinished(Schema):
    """The game was won."""

    winners = texts("In seat order.")
    pot = money("Before rake.")
    rake = money("The house's share.")
    payouts = many(Payout, "Each winner's share.")
    server_seed = text("In hex. Its SHA-256 is the commitment.")


class GameCancelled(_ByAdmin):
    """The game ended with no winner."""

    reason = text("The code given with the cancel; `lobby_expired` if time ran out.", allow_none=True)
    refunds = many(Payout, "Each player's stakes in the pot and in undecided bets.")
    voided = flag("True if an admin wrote the stakes off, as the wallet had gone on with the game.", required=False)
    server_seed = text("In hex. Its SHA-256 is the commitment.")


class PayoutCompleted(_OfPlayer, _ByAdmin):
    """Money that was owed has reached a player."""

    amount = money("What they were paid.")
    reason = one_of(("win", "side_bet_win", "dare", "refund"), "Why it was owed.")
    transaction_id = text("Of the credit. For the platform and admins.", required=False)
    resolved = flag("True if an admin marked it as paid by other means.", required=False)


class RematchOpened(Schema):
    """A new table was opened with the same rules."""

    game_id = text("The new table's id.")


EVENT_DATA: dict[str, type[Schema]] = {
    "game_created": GameCreated,
    "ante_paid": AntePaid,
    "player_left": PlayerLeft,
    "game_started": GameStarted,
    "turn_started": TurnStarted,
    "deadline_extended": DeadlineExtended,
    "dealer_changed": DealerChanged,
    "deck_shuffled": DeckShuffled,
    "deck_cut": DeckCut,
    "die_rolled": DieRolled,
    "cards_drawn": CardsDrawn,
    "player_ready": PlayerReady,
    "player_passed": PlayerPassed,
    "player_eliminated": PlayerEliminated,
    "player_returned": PlayerReturned,
    "player_away": PlayerAway,
    "player_resumed": PlayerResumed,
    "joker_kept": JokerKept,
    "joker_used": JokerUsed,
    "dare_taken": DareTaken,
    "final_turns_started": FinalTurnsStarted,
    "final_turn_survived": FinalTurnSurvived,
    "final_turns_failed": FinalTurnsFailed,
    "buy_back_paid": BuyBackPaid,
    "murder_committed": MurderCommitted,
    "vote_cast": VoteCast,
    "votes_revealed": VotesRevealed,
    "club_played": ClubPlayed,
    "heart_used": HeartUsed,
    "draw_owed": DrawOwed,
    "ace_taken": AceTaken,
    "ace_held": AceHeld,
    "cards_stashed": CardsStashed,
    "cards_returned": CardsReturned,
    "side_bet_placed": SideBetPlaced,
    "side_bets_closed": SideBetsClosed,
    "side_bets_settled": SideBetsSettled,
    "game_finished": GameFinished,
    "game_cancelled": GameCancelled,
    "payout_completed": PayoutCompleted,
    "rematch_opened": RematchOpened,
}
