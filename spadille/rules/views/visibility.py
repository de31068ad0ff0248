"""What a viewer may see. Everything shown is listed here by name, so whatever is not listed stays hidden."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, Protocol

from spadille.rules.cards import ACE
from spadille.rules.engine.actions import actions
from spadille.rules.engine.bots import bot_name
from spadille.rules.engine.seating import is_invite, needs_invite
from spadille.rules.engine.side_bets import share_out, why_closed
from spadille.rules.engine.state import State
from spadille.rules.model import ADMIN, PLATFORM, PLAY_MONEY, Body, Event, Json, Refusal, Viewer
from spadille.rules.opening import settings_of
from spadille.rules.times import rfc3339


class Profile(Protocol):
    @property
    def name(self) -> str | None: ...

    @property
    def external_id(self) -> str | None: ...


_PUBLIC_FIELDS = {
    "game_created": "game_id variant options ante currency min_players max_players turn_seconds lobby_seconds"
    " max_side_bet private reserved invited deadline rules_version commitment",
    "ante_paid": "player amount reason bot client_seed",
    "player_left": "player amount reason",
    "game_started": "players dealer",
    "turn_started": "number phase waiting_for deadline",
    "deadline_extended": "number deadline",
    "dealer_changed": "player",
    "deck_shuffled": "size passes",
    "deck_cut": "player position",
    "die_rolled": "player value",
    "cards_drawn": "player count prefer",
    "player_ready": "player",
    "player_passed": "player",
    "player_eliminated": "player cause",
    "player_returned": "player",
    "player_away": "player",
    "player_resumed": "player",
    "joker_kept": "player card",
    "joker_used": "player card",
    "dare_taken": "player amount reason",
    "final_turns_started": "player turns_left",
    "final_turn_survived": "player turns_left",
    "final_turns_failed": "player",
    "buy_back_paid": "player amount reason bot",
    "murder_committed": "victim suspect card method cop from_deck",
    "vote_cast": "player",
    "votes_revealed": "votes",
    "club_played": "player",
    "heart_used": "player",
    "draw_owed": "player",
    "ace_taken": "player holder card joker",
    "ace_held": "player card",
    "cards_stashed": "player cards",
    "cards_returned": "player cards",
    "side_bet_placed": "player on amount reason pool",
    "side_bets_closed": "pool drawer",
    "side_bets_settled": "pool drawer payouts reason",
    "game_finished": "winners pot rake payouts server_seed",
    "game_cancelled": "reason refunds server_seed voided",
    "payout_completed": "player amount reason resolved",
    "rematch_opened": "game_id",
}
PUBLIC = {kind: frozenset(names.split()) for kind, names in _PUBLIC_FIELDS.items()}
EVENT_TYPES = tuple(PUBLIC)


def _afterwards(data: Body, state: State, viewer: Viewer) -> bool:
    return state.over


def _own(data: Body, state: State, viewer: Viewer) -> bool:
    return state.over or data["player"] == viewer.player


def _face_up(data: Body, state: State, viewer: Viewer) -> bool:
    return not state.rules.face_down or ACE in data["cards"] or _own(data, state, viewer)


def _house(data: Body, state: State, viewer: Viewer) -> bool:
    return viewer.role in (PLATFORM, ADMIN)


def _admin(data: Body, state: State, viewer: Viewer) -> bool:
    return viewer.role == ADMIN


def _host(data: Body, state: State, viewer: Viewer) -> bool:
    return viewer.role == PLATFORM or viewer.player == state.table.creator


# Fields that only some may see, each with its test.
GUARDED: Mapping[str, Mapping[str, Callable[[Body, State, Viewer], bool]]] = {
    "game_created": {"server_seed": _afterwards, "invite": _host, "wallet": _house},
    "deck_shuffled": {"order": _afterwards},
    "cards_drawn": {"cards": _face_up},
    "vote_cast": {"suspect": _own},
    "ante_paid": {"transaction_id": _house},
    "buy_back_paid": {"transaction_id": _house},
    "side_bet_placed": {"transaction_id": _house},
    "payout_completed": {"transaction_id": _house, "by": _admin},
    "game_cancelled": {"by": _admin},
    "deadline_extended": {"by": _admin},
}


def may_see(state: State, viewer: Viewer, invite: str | None = None) -> bool:
    table = state.table
    if viewer.role in (PLATFORM, ADMIN):
        return True
    if viewer.guest and table.currency != PLAY_MONEY:
        return False
    return not needs_invite(table, viewer.actor) or viewer.player in state.sittings or is_invite(table, invite)


def _granted(kind: str, data: Body, state: State, viewer: Viewer) -> tuple[str, ...]:
    if kind not in GUARDED:
        return ()
    return tuple([name for name, test in GUARDED[kind].items() if name in data and test(data, state, viewer)])


def _shown(kind: str, data: Body, state: State, viewer: Viewer) -> Json:
    public, granted = PUBLIC.get(kind, ()), _granted(kind, data, state, viewer)
    shown = {name: value for name, value in data.items() if name in public or name in granted}
    if "deadline" in shown:
        shown["deadline"] = rfc3339(shown["deadline"])
    return shown


def audience(event: Event, state: State, viewer: Viewer) -> Hashable:
    """Equal for viewers to whom `show` gives the same form of this event."""
    return _granted(event.type, event.data, state, viewer)


def show(event: Event, state: State, viewer: Viewer) -> Json:
    """An event as this viewer may see it now. `state` is the game's latest, not the one at that event."""
    return {
        "game_id": state.id,
        "version": event.version,
        "type": event.type,
        "at": rfc3339(event.at),
        "actor": event.actor,
        "automatic": event.automatic,
        "data": _shown(event.type, event.data, state, viewer),
    }


def proof(state: State, events: Iterable[Event], viewer: Viewer) -> Json:
    if not state.over:
        raise Refusal("wrong_phase", "The proof reveals the seed, so ask for it when the game is over.")
    shown = [show(event, state, viewer) for event in events]
    return {
        "game_id": state.id,
        "version": len(shown),
        "commitment": state.commitment,
        "server_seed": state.server_seed,
        "client_seeds": list(state.client_seeds),
        "events": shown,
    }


def view(state: State, viewer: Viewer, profiles: Mapping[str, Profile]) -> Json:
    table, over, player = state.table, state.over, viewer.player
    draw, murder, dare = state.last_draw, state.last_murder, state.rules.dare_cards(state)
    shown = {
        "id": state.id,
        "version": state.version,
        **settings_of(table),
        "creator": table.creator,
        "created_at": rfc3339(table.created_at),
        "status": state.status,
        "phase": state.phase,
        "pot": state.pot,
        "commitment": state.commitment,
        "dealer": state.dealer,
        "cards_left": len(state.deck),
        "players": _players(state, viewer, profiles),
        "turn": {"number": state.turn, "cut": state.cut, "roll": state.roll},
        "waiting_for": list(state.waiting_for),
        "answered": list(state.answered),
        "paid": list(state.paid),
        "deadline": None if state.deadline is None else rfc3339(state.deadline),
        "actions": actions(state, viewer.actor),
        "you": player and {"id": player, "last_card": state.last_cards.get(player), "vote": state.votes.get(player)},
        "last_draw": draw and _shown("cards_drawn", draw, state, viewer),
        "last_murder": murder and _shown("murder_committed", murder, state, viewer),
        "dare": dare and {"cards": dare, "taken_by": list(state.dared)},
        "final_turns_left": state.final_turns_left,
        "set": list(state.open_set),
        "side_bets": _side_bets(state),
        "votes": [{"player": judge, "suspect": vote} for judge, vote in state.votes.items()] if over else [],
        "winners": list(state.winners),
        "rake": state.rake,
        "results": _results(state) if over else [],
        "cancel_reason": state.cancel_reason,
        "settled": state.settled,
        "rematch": state.rematch,
    }
    if over:
        shown["server_seed"] = state.server_seed
    if table.invite and _host({}, state, viewer):
        shown["invite"] = table.invite
    if _house({}, state, viewer):
        shown["wallet"] = table.wallet
    return shown


def _players(state: State, viewer: Viewer, profiles: Mapping[str, Profile]) -> list[Json]:
    out, away, bots, jokers, profile_of = state.out, state.away, state.bots, state.jokers, profiles.get
    players: list[dict[str, Any]] = [
        {
            "id": player,
            "name": profile.name if (profile := profile_of(player)) else bot_name(player) if player in bots else None,
            "seat": seat,
            "status": "in" if player not in out else "judge" if player in state.judges else "out",
            "away": player in away,
            "bot": player in bots,
            "jokers": len(jokers[player]) if player in jokers else 0,
        }
        for seat, player in enumerate(state.seats)
    ]
    if state.rules.keeps_stashes:
        for each in players:
            each["stash"] = len(state.stashes.get(each["id"], ()))
            each["held"] = [card for card, holder in state.holders.items() if holder == each["id"]]
    if _house({}, state, viewer):
        for each in players:
            each["external_id"] = profile.external_id if (profile := profile_of(each["id"])) else None
    return players


def _side_bets(state: State) -> Json:
    bets = state.bets
    return {
        "number": state.pool,
        "open": why_closed(state) is None,
        "pool": sum([bet.amount for bet in bets]),
        "bets": [{"player": bet.player, "on": bet.on, "amount": bet.amount} for bet in bets],
    }


def _results(state: State) -> list[Json]:
    # A closed pool's shares are already certain, so the results need not change when a worker settles it.
    pending = [share_out(pool) for pool in state.closed_pools.values()]
    return [
        {
            "player": player,
            "staked": state.staked[player],
            "won": state.won.get(player, 0) + sum(shares.get(player, 0) for shares in pending),
        }
        for player in state.seats
    ]
