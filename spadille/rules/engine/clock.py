"""What the table does by itself as time passes."""

from random import Random

from spadille.rules.engine import bots
from spadille.rules.engine.actions import actions, make_move
from spadille.rules.engine.play import Play
from spadille.rules.engine.state import State
from spadille.rules.model import TABLE, Body

PAUSE_MS = 1000  # before a bot's move, or the turn of someone who is away
_SMALLEST_MOVES = ("roll", "draw", "pass")


def due_at(state: State) -> int | None:
    """When a tick next has work to do."""
    if state.deadline is None:
        return None
    waiting = state.waiting_for
    if not state.bots.isdisjoint(waiting) or (state.phase == "turn" and not state.away.isdisjoint(waiting)):
        return min(state.deadline, state.waiting_since + PAUSE_MS)
    return state.deadline


def tick(play: Play, body: Body) -> None:
    state = play.state
    if not _is_due(play):
        return
    if _expired(play) and state.deadline_set_at < (body.get("outage_ended_at") or 0):
        extend(play, body)
    elif state.phase == "lobby":
        play.automatic = True
        play.cancel("lobby_expired")
    else:
        _move_bots(play, body.get("luck", 0))
        if _is_due(play):
            _move_for_the_silent(play)


def extend(play: Play, body: Body) -> None:
    state = play.state
    if not state.over:
        seconds = state.table.lobby_seconds if state.phase == "lobby" else state.table.turn_seconds
        play.act("deadline_extended", {"number": state.turn, "deadline": play.at + 1000 * seconds})


def _is_due(play: Play) -> bool:
    due = due_at(play.state)
    return due is not None and due <= play.at


def _expired(play: Play) -> bool:
    return play.state.deadline is not None and play.state.deadline <= play.at


def _move_bots(play: Play, luck: int) -> None:
    state = play.state
    waited_for = [player for player in state.waiting_for if player in state.bots]
    if waited_for:
        dice = Random(luck)
        for bot in waited_for:
            play.actor = bot
            name, body = bots.choose(actions(state, bot), dice)
            make_move(play, name, bot, body)


def _move_for_the_silent(play: Play) -> None:
    state, expired = play.state, _expired(play)
    for player in state.waiting_for:
        if player in state.bots or not (expired or player in state.away):
            continue
        if player in state.missed and player not in state.away:
            play.presence = ("player_away", player)
        make_smallest_move(play, player)


def make_smallest_move(play: Play, player: str) -> None:
    """Sees a player through this turn or prompt, spending nothing. That can take a roll and a draw, or two draws."""
    state, turn = play.state, play.state.turn
    play.actor, play.automatic = TABLE, True
    while state.turn == turn and player in state.waiting_for:
        offered = {action["name"] for action in actions(state, player)}
        make_move(play, next(name for name in _SMALLEST_MOVES if name in offered), player, {})
