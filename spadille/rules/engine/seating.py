"""The moves of every table: sitting down, starting, leaving, cancelling and playing again."""

import hmac
import re

from spadille.rules import chance
from spadille.rules.engine.moves import PLAYERS_ONLY, Bar, Move, always, pay_when_asked, waited_for
from spadille.rules.engine.play import Play
from spadille.rules.engine.state import State, Table
from spadille.rules.limits import MAX_ABSENCES_PER_PLAYER, MAX_SITTINGS_PER_LOBBY, MAX_SITTINGS_PER_PLAYER
from spadille.rules.model import ADMIN, HOUSE, IN_PLAY, PHASES, PLATFORM, PLAY_MONEY, Body, Json, Refusal, invalid

_CLIENT_SEED = re.compile(r"[A-Za-z0-9_-]{0,64}")


def is_invite(table: Table, offered: str | None) -> bool:
    if not table.invite or not isinstance(offered, str):
        return False
    return hmac.compare_digest(table.invite.encode(), offered.encode(errors="surrogatepass"))


def needs_invite(table: Table, player: str) -> bool:
    return table.private and player != table.creator and player not in table.reserved and player not in table.invited


def _welcome(state: State, actor: str) -> Bar | None:
    if actor in HOUSE:
        return PLAYERS_ONLY
    if state.table.reserved and actor not in state.table.reserved:
        return "forbidden", "The seats at this table are reserved for other players. Choose another table."
    return None


def _may_ante(state: State, actor: str) -> Bar | None:
    if actor in state.seats:
        if state.phase == "re_ante":
            return waited_for(state, actor)
        if state.phase == "lobby":
            return "already_seated", "You already have a seat here. Wait for the game to start."
        return "wrong_phase", "No ante is due now."
    if state.status == "playing" and len(state.seats) == state.table.max_players:
        return "table_full", "Every seat is taken. Choose another table."
    if state.phase != "lobby":
        return "wrong_phase", "This table no longer seats players. Choose an open one."
    if state.sittings.get(actor, 0) >= MAX_SITTINGS_PER_PLAYER:
        return "limit_reached", f"You have sat down here {MAX_SITTINGS_PER_PLAYER} times. Choose another table."
    if sum(state.sittings.values()) >= MAX_SITTINGS_PER_LOBBY:
        return "limit_reached", f"Seats here have been taken {MAX_SITTINGS_PER_LOBBY} times. Choose another table."
    return None


def _ante_choices(state: State, actor: str) -> Json:
    return {"needs_invite": True} if actor not in state.seats and needs_invite(state.table, actor) else {}


def _check_seed(seed: str, field: str) -> None:
    if not _CLIENT_SEED.fullmatch(seed):
        raise invalid("A client seed has at most 64 letters, digits, underscores and hyphens.", field)


def _check_ante(state: State, actor: str, body: Body) -> None:
    if _ante_choices(state, actor) and not is_invite(state.table, body.get("invite")):
        raise Refusal("forbidden", "This table is private. Send its invite with your ante.")
    _check_seed(body.get("client_seed", ""), "client_seed")


def _sit(play: Play, player: str, client_seed: str, *, bot: bool) -> None:
    table = play.state.table
    play.stake(
        "ante_paid", {"player": player, "amount": table.ante, "reason": "ante", "bot": bot, "client_seed": client_seed}
    )
    if len(play.state.seats) == table.max_players:
        play.emit("game_started", _line_up(play))
        play.state.rules.deal(play)


def _ante(play: Play, player: str, body: Body) -> None:
    if play.state.phase == "lobby":
        _sit(play, player, body.get("client_seed", ""), bot=False)
    else:
        pay_when_asked(play, player, "ante_paid", "re_ante")


def _line_up(play: Play) -> Json:
    seats = play.state.seats
    seat = play.state.table.options["dealer"]
    if seat is None:
        seat = chance.first_dealer(play.key(), len(seats))
    return {"players": list(seats), "dealer": seats[seat]}


def _host(state: State, actor: str) -> Bar | None:
    if actor in (state.table.creator, PLATFORM):
        return None
    return "forbidden", "Only the table's creator or the platform can start it."


def _may_start(state: State, actor: str) -> Bar | None:
    if len(state.seats) < state.table.min_players:
        return "too_few_players", f"Wait until {state.table.min_players} players are seated."
    return None


def _start(play: Play, actor: str, body: Body) -> None:
    play.act("game_started", _line_up(play))
    play.state.rules.deal(play)


def _host_of_bots(state: State, actor: str) -> Bar | None:
    if actor != state.table.creator:
        return "forbidden", "Only the table's creator can add bots."
    if state.table.currency != PLAY_MONEY:
        return "forbidden", f"Bots play for {PLAY_MONEY} only."
    if state.table.reserved:
        return "forbidden", "The seats at this table are reserved, so bots cannot take them."
    return None


def _free_seats(state: State) -> int:
    return state.table.max_players - len(state.seats)


def _add_bots(play: Play, actor: str, body: Body) -> None:
    count, free = body.get("count", 1), _free_seats(play.state)
    if count > free:
        raise Refusal("table_full", f"Add no more bots than there are free seats: {free}.")
    seeds = body.get("client_seeds", ())
    for index in range(count):
        seed = seeds[index] if index < len(seeds) else ""
        _check_seed(seed, "client_seeds")
        _sit(play, f"bot-{len(play.state.bots) + 1}", seed, bot=True)


def _may_leave(state: State, actor: str) -> Bar | None:
    if actor in state.away:
        return "wrong_phase", "You are already away. Resume, or make any move, to come back."
    if state.absences.get(actor, 0) >= MAX_ABSENCES_PER_PLAYER:
        return "limit_reached", f"You have left this game {MAX_ABSENCES_PER_PLAYER} times. Let your clock run out."
    return None


def _leave(play: Play, player: str, body: Body) -> None:
    if play.state.phase == "lobby":
        play.act("player_left", {"player": player, "amount": play.state.table.ante, "reason": "refund"})
    else:
        play.act("player_away", {"player": player})


def _may_resume(state: State, actor: str) -> Bar | None:
    return None if actor in state.away else ("wrong_phase", "You are not away, so there is nothing to resume.")


def _resume(play: Play, player: str, body: Body) -> None:
    play.presence = None
    play.act("player_resumed", {"player": player})


def _canceller(state: State, actor: str) -> Bar | None:
    if actor == ADMIN or (state.status != "playing" and actor in (state.table.creator, PLATFORM)):
        return None
    return "forbidden", "The creator or the platform can cancel a table in its lobby. After that, ask an admin."


def _cancel(play: Play, actor: str, body: Body) -> None:
    play.cancel(body.get("reason"))


def _took_part(state: State, actor: str) -> Bar | None:
    if actor in (state.table.creator, PLATFORM) or actor in state.seats:
        return None
    return "forbidden", "Only this table's players, its creator or the platform can open a rematch."


def _rematch(play: Play, actor: str, body: Body) -> None:
    if play.state.rematch is None:
        play.act("rematch_opened", {"game_id": body["game_id"]})


TABLE_MOVES = (
    Move("ante", PHASES, _ante, who=_welcome, guard=_may_ante, choices=_ante_choices, check=_check_ante),
    Move("start", ("lobby",), _start, who=_host, guard=_may_start),
    Move(
        "bots",
        ("lobby",),
        _add_bots,
        who=_host_of_bots,
        guard=always,
        choices=lambda state, _: {"count": {"min": 1, "max": _free_seats(state)}},
    ),
    Move("leave", ("lobby", *IN_PLAY), _leave, guard=_may_leave),
    Move("resume", IN_PLAY, _resume, guard=_may_resume),
    Move("cancel", ("lobby", *IN_PLAY), _cancel, who=_canceller, guard=always),
    Move("rematch", ("over",), _rematch, who=_took_part, guard=always),
)
