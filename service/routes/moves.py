"""The moves. Each route only names its command: the rules decide it."""

import secrets
from collections.abc import Callable
from typing import Any

from marshmallow import Schema

from events import epoch
from events.commands import Outcome
from events.games import Game
from events.repair import holding
from service.callers import PLAYER
from service.calls import Call
from service.contract import moves as contract
from service.contract.players import Empty
from service.finders import find_game
from service.opening import open_table, require_room_for_bots
from service.operations import ANY_CALLER, Handler, Routes
from service.rights import STAKING_MOVES, require_may_stake
from service.showing import move_result
from spadille import rules
from spadille.ids import partition_of, rematch_id
from spadille.rules import PLATFORM, Command, Refusal

routes = Routes("Moves", {"game_id": find_game})

_IN_PLAY = ("not_seated", "not_in_this_game", "wrong_phase", "stale_turn", "not_your_turn")
_STAKE = ("insufficient_funds", "player_suspended", "wallet_refused", "request_in_progress", "stale_turn")


def move(name: str, body: type[Schema], *errors: str, who: tuple[str, ...] = (PLAYER,)) -> Callable[[Handler], Handler]:
    route = f"POST /v1/games/{{game_id}}/{name}"
    return routes.add(
        route, who=who, body=body, answers={200: contract.MoveResult}, errors=("forbidden", "wrong_phase", *errors)
    )


@move("ante", contract.Ante, *_STAKE, *_IN_PLAY, "table_full", "already_seated", "limit_reached")
def ante(call: Call, game: Game) -> dict[str, Any]:
    """Pay the ante and take the next seat, or pay a re-ante.

    The last free seat starts the game.
    """
    return _play(call, game, "ante")


@move("start", Empty, "too_few_players", who=(PLAYER, PLATFORM))
def start(call: Call, game: Game) -> dict[str, Any]:
    """Start before the table is full.

    For the creator or the platform, once `min_players` sit.
    """
    return _play(call, game, "start")


@move("cut", contract.Cut, *_IN_PLAY, "already_cut", "not_enough_cards")
def cut(call: Call, game: Game) -> dict[str, Any]:
    """Cut the deck, once in a turn."""
    return _play(call, game, "cut")


@move("roll", contract.Move, *_IN_PLAY, "already_rolled")
def roll(call: Call, game: Game) -> dict[str, Any]:
    """Roll the die that says how many cards you draw."""
    return _play(call, game, "roll")


@move("draw", contract.Draw, *_IN_PLAY, "must_roll", "not_enough_cards")
def draw(call: Call, game: Game) -> dict[str, Any]:
    """Draw cards."""
    return _play(call, game, "draw")


@move("vote", contract.NewVote, *_IN_PLAY)
def vote(call: Call, game: Game) -> dict[str, Any]:
    """Vote in secret for the final suspect, as a judge."""
    return _play(call, game, "vote")


@move(
    "side-bets", contract.NewSideBet, *_STAKE, *_IN_PLAY, "stake_limit", "betting_closed", "still_in", "limit_reached"
)
def place_side_bet(call: Call, game: Game) -> dict[str, Any]:
    """Bet on who draws the Ace next, once you are out."""
    return _play(call, game, "side-bets")


@move("buy-back", contract.Move, *_STAKE, *_IN_PLAY)
def buy_back(call: Call, game: Game) -> dict[str, Any]:
    """Pay to come back in if the next final turn brings the Ace."""
    return _play(call, game, "buy-back")


@move("pass", contract.Move, *_IN_PLAY)
def pass_prompt(call: Call, game: Game) -> dict[str, Any]:
    """Decline a re-ante, a buy-back or a vote."""
    return _play(call, game, "pass")


@move("play-club", contract.Move, *_IN_PLAY)
def play_club(call: Call, game: Game) -> dict[str, Any]:
    """Play a held Ace of Clubs instead of drawing."""
    return _play(call, game, "play-club")


@move("leave", contract.Move, "not_seated", "stale_turn", "limit_reached")
def leave(call: Call, game: Game) -> dict[str, Any]:
    """Leave the lobby with a refund, or in play become away.

    An away player stays in and can still win: the table makes the smallest move for them.
    """
    return _play(call, game, "leave")


@move("resume", contract.Move, "not_seated", "stale_turn", "limit_reached")
def resume(call: Call, game: Game) -> dict[str, Any]:
    """Come back from being away.

    Any move of your own does this too.
    """
    return _play(call, game, "resume")


@move("cancel", contract.Cancel, who=ANY_CALLER)
def cancel(call: Call, game: Game) -> dict[str, Any]:
    """Cancel a table and refund its stakes.

    For the creator or the platform in the lobby, and for an admin at any time before the end. An admin's cancel also
    ends a hold.
    """
    if call.viewer.role != rules.ADMIN:
        return _play(call, game, "cancel")
    body, by = _checked_body(call, game, "cancel"), call.caller.key_id
    assert by
    checked = body.get("wallet_checked", False)
    outcome = holding.cancel(
        call.house, game.state.id, by, body.get("reason"), wallet_checked=checked, request=call.request
    )
    return move_result(call, outcome)


@move("bots", contract.Bots, "table_full", "limit_reached", who=(PLAYER, PLATFORM))
def add_bots(call: Call, game: Game) -> dict[str, Any]:
    """Seat bots.

    For the creator, at `CHIP` tables only. The house puts up their stakes. A player may have bots at 10 live tables.
    """
    body = _checked_body(call, game, "bots")
    try:
        require_room_for_bots(call, game.state)
    except Refusal as refusal:
        return move_result(call, call.house.commands.repeat_or_refuse(game.state.id, call.request, refusal))
    seeds = [secrets.token_urlsafe(12) for _ in range(body["count"])]
    return move_result(call, _submit(call, game, "bots", body | {"client_seeds": seeds}))


@move("rematch", Empty, "not_seated", "stake_limit", "limit_reached", who=(PLAYER, PLATFORM))
def rematch(call: Call, game: Game) -> dict[str, Any]:
    """Open one linked table with the same rules.

    For someone at this table who may open such a table. Nobody pays until they ante there. If the rematch is open
    already, the answer has the event that opened it.
    """
    _checked_body(call, game, "rematch")
    house, game = call.house, call.house.games.load(game.state.id)
    house.holds.require_free(game.state.id)
    link = {"game_id": rematch_id(game.state.id, epoch.current(house.store, partition_of(game.state.id)))}
    # The table comes before the link to it. Its id is fixed, so a retry after a crash finds it there.
    if rules.decide(game.state, Command("rematch", call.caller.actor, link, game.state.updated_at)):
        open_table(call, link["game_id"], rules.rematch_settings(game.state), None)
    events, state, _ = _submit(call, game, "rematch", link)
    events = events or [event for event in house.log.events(state.id) if event.type == "rematch_opened"]
    return move_result(call, Outcome(events, state))


def _play(call: Call, game: Game, name: str) -> dict[str, Any]:
    body = _checked_body(call, game, name)
    try:
        if name in STAKING_MOVES:
            require_may_stake(call, game.state.table, body.get("amount", 0))
    except Refusal as refusal:
        return move_result(call, call.house.commands.repeat_or_refuse(game.state.id, call.request, refusal))
    return move_result(call, _submit(call, game, name, body))


def _checked_body(call: Call, game: Game, name: str) -> dict[str, Any]:
    try:
        call.require_valid()
    except Refusal:
        # A 403 comes before a 422.
        rules.authorize(call.house.games.load(game.state.id).state, name, call.caller.actor)
        raise
    # An invite in the query serves as well as one in the body.
    return {"invite": call.invite, **call.body} if name == "ante" and call.invite else call.body


def _submit(call: Call, game: Game, name: str, body: dict[str, Any]) -> Outcome:
    return call.house.commands.submit(game.state.id, Command(name, call.caller.actor, body, 0), call.request)
