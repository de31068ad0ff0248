"""The shapes of a game's view, its odds and the list of variants, for the OpenAPI document."""

from marshmallow import Schema, fields

from service.api.schemas.events import Options, fields_of, schema_of
from service.api.schemas.game_fields import card, cards, flag, many, moment, money, nested, number, one_of, text, texts
from spadille.rules import MOVES, PHASES, STATUSES, VARIANT_NAMES
from spadille.rules.events import CardsDrawn, GameCreated
from spadille.rules.variants.murder import MurderCommitted, Vote

__all__ = ["Game", "Odds", "Options", "Variant"]

_NOT_IN_A_VIEW = ("game_id", "invited", "deadline", "rules_version", "is_rematch", "max_draw")


class TableSettings(Schema):
    class Meta:
        include = {name: field for name, field in fields_of(GameCreated).items() if name not in _NOT_IN_A_VIEW}


class Seat(Schema):
    """A player at the table."""

    id = text("The player's id.")
    name = text("Null once erased. Chosen by a user: show it as text.", allow_none=True)
    seat = number("From 0. Play passes to the next higher seat. In the lobby it can still change.")
    status = one_of(("in", "out", "judge"), "A judge is out, and has a vote in Murder.")
    away = flag("The table plays this seat's turns after a second.")
    bot = flag("Played by the table.")
    jokers = number("Jokers held. Each stops the Ace once.")
    stash = number("Yonac only: how many cards they have stashed.", required=False)
    held = cards("Yonac only: the Aces that they hold outside the stash.", required=False)
    external_id = text("The platform's own id. For the platform and admins.", required=False, allow_none=True)


class Turn(Schema):
    """The turn or prompt under way."""

    number = number("0 in the lobby; rises with each turn and prompt. Send it as `turn` with a move.")
    cut = flag("The deck has been cut this turn.")
    roll = fields.Integer(required=True, allow_none=True, metadata={"description": "This turn's die, once rolled."})


class NumberRange(Schema):
    """Any whole number from min to max."""

    min = fields.Integer(required=True, metadata={"format": "int64"})
    max = fields.Integer(required=True, metadata={"format": "int64"})


class Choice(Schema):
    """One value from a list."""

    one_of = texts("The values allowed.")


class Action(Schema):
    """A move that the caller may send now, with the values allowed in each field of its body."""

    name = one_of(MOVES, "The end of the move's route.")
    count = nested(NumberRange, "Cards to draw, or bots to add.", required=False)
    position = nested(NumberRange, "Where to cut.", required=False)
    amount = nested(NumberRange, "How much to bet.", required=False)
    on = nested(Choice, "Whom to bet on.", required=False)
    suspect = nested(Choice, "Whom to vote for.", required=False)
    prefer = nested(Choice, "Which held Ace a Joker takes first.", required=False)
    needs_invite = flag("The ante must carry the table's invite.", required=False)


class You(Schema):
    """What only the calling player knows."""

    id = text("Your player id, whether or not you are seated.")
    last_card = card("Murder: your last card since the shuffle.", allow_none=True)
    vote = text("Murder: whom you voted for.", allow_none=True)


class Dare(Schema):
    """The dare in Who Dares Wins."""

    cards = number("Ask for at least this many in one draw to take it.")
    taken_by = texts("Those who have had their ante back.")


class SideBet(Schema):
    """A bet on who draws the Ace next."""

    player = text("Who bet.")
    on = text("Who they think will draw it.")
    amount = money("Their stake.")


class SideBets(Schema):
    """The pool that the next Ace decides."""

    number = number("Rises at every Ace. Send it as `pool` with a bet.")
    open = flag("Players who are out can bet now.")
    pool = money("The sum of the bets.")
    bets = many(SideBet, "Oldest first.")


class PlayerResult(Schema):
    """One player's money over the whole game. Their gain is won less staked."""

    player = text("The player's id.")
    staked = money("Antes, re-antes, buy-backs and side bets.")
    won = money("All that comes back: the pot, a dare, side bets and refunds.")
    place = number(
        "1 for a winner. Those who went out together share one, and the next is skipped. Null after a cancel.",
        allow_none=True,
        required=False,
    )


class Game(TableSettings):
    """A table as the caller may see it, with all that a page needs after a reload."""

    id = text("The game's id.")
    version = number("The last event that this view includes.")
    creator = text("A player id, or `platform`.")
    host = text(
        "Who is expected to start the table and add bots. The creator; but once they have sat and left, or at a "
        "rematch while they are not seated, the longest-seated person. Null at a table opened for a match.",
        allow_none=True,
        required=False,
    )
    max_draw = number(
        "The most cards that a player may ask for in one draw. Null is no limit.", allow_none=True, required=False
    )
    created_at = moment("When the table was opened.")
    status = one_of(STATUSES, "An open table seats players.")
    phase = one_of(
        PHASES,
        "re_ante, buy_back and vote are prompts, which all who are asked answer in any order. "
        "In witness, a move is fixed and waits for the table's witness.",
    )
    pot = money("Before rake. It stays after a finish, and is 0 after a cancel.")
    dealer = text("Null before the start.", allow_none=True)
    cards_left = number("Cards not yet turned.")
    players = many(Seat, "In seat order.")
    turn = nested(Turn, "The turn or prompt under way.")
    waiting_for = texts("Who has yet to move.")
    answered = texts("Who has answered this prompt, or is ready to turn a card in Ace of Death.")
    paid = texts("Who has paid this re-ante, or the buy-back for this final turn.")
    deadline = moment("When the table moves for them, or the lobby expires. Null once over.", allow_none=True)
    actions = many(Action, "Exactly the moves that the caller may send now.")
    you = nested(You, "Null for the platform and admins.", allow_none=True)
    last_draw = nested(schema_of(CardsDrawn), "The latest draw.", allow_none=True)
    last_murder = nested(schema_of(MurderCommitted), "Murder: the latest case.", allow_none=True)
    dare = nested(Dare, "Null except in Who Dares Wins.", allow_none=True)
    final_turns_left = number("Assassin Ace: turns that the last player in has yet to survive.", allow_none=True)
    set = cards("Yonac: the cards of this turn, while the Ace of Diamonds demands another draw.")
    side_bets = nested(SideBets, "The current pool.")
    votes = many(schema_of(Vote), "Murder's votes. Empty until the game is over.")
    winners = texts("Empty until the game is finished. In Murder the last victim can win.")
    rake = money("The house's share of a finished game's pot.")
    results = many(PlayerResult, "In seat order. Empty until the game is over.")
    cancel_reason = text("The code given with a cancel; `lobby_expired` if time ran out.", allow_none=True)
    settled = flag("The game is over, and all its money has reached the wallets.")
    held = flag("The game waits for an admin: it makes no move, runs no clock and pays nothing.", required=False)
    rematch = text("The id of the table opened as a rematch.", allow_none=True)


class Chance(Schema):
    """An exact fraction in lowest terms. Its terms are strings, as they can outgrow 64 bits."""

    numerator = text("In decimal digits.")
    denominator = text("In decimal digits.")
    value = fields.Float(required=True, metadata={"description": "The nearest float, from 0 to 1."})


class DrawChance(Schema):
    """The chance that a draw of this size turns the Ace."""

    count = number("Cards drawn.")
    chance = nested(Chance, "A Joker or a held Heart may still save the drawer.")


class PlayerChance(Schema):
    """The chance that this player is the next to turn the Ace."""

    player = text("The player's id.")
    chance = nested(Chance, "If everyone makes the smallest move.")


class Odds(Schema):
    """From public knowledge only. In the game Ace of Spades, read the winning card for the Ace."""

    game_id = text("The game's id.")
    version = number("The last event taken into account.")
    cards_left = number("Cards not yet turned.")
    draws = many(DrawChance, "Each draw open to the player on turn, or that the die can give. Empty outside a turn.")
    next_ace = many(
        PlayerChance, "In seat order; empty outside play. Adds up to 1, unless final turns can end the game first."
    )


class VariantOption(Schema):
    """One field of a form for a new table."""

    name = text("Its key in `options`.")
    type = one_of(
        ("integer", "amount", "boolean", "choice", "by_players"),
        "An amount is in minor units. by_players is an object from numbers of players to integers.",
    )
    default = fields.Raw(required=True, allow_none=True, metadata={"description": "Its value when left out."})
    description = text("One line for a player to read.")
    min = number("The least number allowed.", required=False)
    max = fields.Integer(metadata={"description": "The greatest number allowed.", "format": "int64"})
    choices = texts("The values of a choice.", required=False)
    needs = text("Another option that must be above 0 for this one to be.", allow_none=True)
    platform_only = text("`always` or `for_money` (outside CHIP) if players may not set it.", allow_none=True)


class Variant(Schema):
    """A game that a table can play."""

    id = one_of(VARIANT_NAMES, "Send it as `variant`.")
    name = text("For people to read.")
    summary = text("The game in a line.")
    inventor = text("Who made it.")
    min_players = number("The fewest that can play.")
    max_players = number("The most that can play.")
    moves = texts("Every move that the game has.")
    options = many(VariantOption, "Every option that the game has.")
