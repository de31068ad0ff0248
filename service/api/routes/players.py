"""Players, guests and their tokens."""

from typing import Any

from flask import Response

from events.players import guests
from events.players.erasure import erase_player
from service.api.calls import Call, page
from service.api.finders import find_player
from service.api.operations import ANY_CALLER, ANYONE, STAFF, Routes
from service.api.schemas import players as contract
from service.auth.callers import PLAYER, TOKEN_MS
from service.middleware.rate_limits import admit_guest
from service.middleware.responses import JsonResponse
from spadille.accounts.players import Player
from spadille.rules import PLATFORM, Refusal, rfc3339

routes = Routes("Players", {"player_id": find_player})


@routes.add(
    "POST /v1/players",
    who=(PLATFORM,),
    body=contract.NewPlayer,
    answers={201: contract.Session, 200: contract.Session},
    key=None,
)
def register_player(call: Call) -> Response:
    """Register a player, or get a fresh token for one.

    201 for a new `external_id`. Otherwise 200, with the same id and the name as now sent.
    """
    player, new = call.container.players.register(call.body["external_id"], call.body["name"])
    call.container.profiles.forget(player.id)
    return JsonResponse(_session(call, player), 201 if new else 200)


@routes.add(
    "POST /v1/guests",
    who=ANYONE,
    body=contract.NewGuest,
    answers={201: contract.Session},
    errors=("forbidden", "rate_limited", "unavailable"),
    key=None,
)
def create_guest(call: Call) -> dict[str, Any]:
    """Join as a guest, with 10,000 CHIP.

    Guests see and play `CHIP` tables only. One who lets their token run out is forgotten. One address may sign
    up 500 guests an hour.
    """
    _require_guests(call)
    name, settings = call.body["name"], call.container.settings
    if settings.rate_limit:
        admit_guest(call.container.store, call.network)
    return _session(call, guests.welcome(call.container, name))


@routes.add("POST /v1/tokens", who=(PLAYER,), body=contract.Empty, answers={200: contract.Session}, key=None)
def refresh_token(call: Call) -> dict[str, Any]:
    """Get a fresh token, as a guest.

    A platform's player gets theirs from the platform.
    """
    if not call.viewer.guest:
        raise Refusal("forbidden", "Only a guest renews their own token. Ask your platform for a new one.")
    _require_guests(call)
    call.require_valid()
    player = find_player(call, "me")
    guests.extend_stay(call.container, player.id)
    return _session(call, player)


@routes.add("GET /v1/players", who=STAFF, query=contract.PlayerSearch, answers={200: contract.PlayerPage})
def find_players(call: Call) -> dict[str, Any]:
    """Find a player by the platform's own id."""
    player = call.container.players.by_external_id(call.query["external_id"])
    return page([_shown(player)] if player else [])


@routes.add("GET /v1/players/{player_id}", who=ANY_CALLER, answers={200: contract.Player}, errors=("forbidden",))
def get_player(call: Call, player: Player) -> dict[str, Any]:
    """Look at a player."""
    return _shown(player)


@routes.add(
    "PATCH /v1/players/{player_id}",
    who=(PLATFORM,),
    body=contract.PlayerChanges,
    answers={200: contract.Player},
    errors=("player_erased",),
)
def update_player(call: Call, player: Player) -> dict[str, Any]:
    """Rename a player, suspend them, or lift a suspension."""
    changed = call.container.players.update(player.id, **call.body)
    call.container.profiles.forget(player.id)
    return _shown(changed)


@routes.add("DELETE /v1/players/{player_id}", who=(PLATFORM,), answers={204: None}, errors=("player_busy",))
def delete_player(call: Call, player: Player) -> Response:
    """Erase a player's name and external id, and end their tokens.

    Their games and transactions remain, under the opaque id. Play money is forfeited; other money must be withdrawn
    first. Registering the external id again makes a new player.
    """
    erase_player(call.container, player.id)
    return Response(status=204)


def _require_guests(call: Call) -> None:
    if not call.container.settings.guests:
        raise Refusal(
            "forbidden", "This service takes no guests. Get a token from its platform, or set SPADILLE_GUESTS=on."
        )


def _session(call: Call, player: Player) -> dict[str, Any]:
    token, expires_at = call.callers.token_for(player.id, guests.STAY_MS if player.guest else TOKEN_MS)
    return {"id": player.id, "name": player.name, "token": token, "expires_at": rfc3339(expires_at)}


def _shown(player: Player) -> dict[str, Any]:
    return player._asdict() | {"guest": player.guest}
