"""Who may open what table. The rules decide whether it is a game; this decides whether it is theirs to offer."""

from typing import Any

from events.idempotency import Request
from service.calls import Call
from spadille.ids import random_id
from spadille.rules import PLAY_MONEY, Refusal, State, create, fold, largest_stake
from spadille.times import now_ms

MAX_OPEN_TABLES = 20


def open_table(call: Call, game_id: str, wanted: dict[str, Any], request: Request | None) -> State:
    house = call.house
    settings = {**wanted, "options": {"rake_bps": house.settings.rake_bps, **wanted.get("options", {})}}
    settings["wallet"] = house.wallet_for(settings.get("currency", PLAY_MONEY))
    if settings.get("private"):
        settings.setdefault("invite", random_id())
    try:
        if call.viewer.player:
            _require_players_rights(call, game_id, settings)
        else:
            _require_known_players(call, settings.get("reserved") or [])
    except Refusal as refusal:
        return house.commands.repeat_or_refuse(game_id, request, refusal, opening=True).state
    return house.commands.open_table(game_id, settings, call.caller.actor, request)


def require_stake_allowed(call: Call, currency: str, amount: int) -> None:
    most = call.house.settings.player_stakes.get(currency)
    if currency != PLAY_MONEY and (most is None or amount > most):
        allowed = "are not allowed" if most is None else f"stop at {most}"
        raise Refusal("stake_limit", f"At tables that players open, stakes in {currency} {allowed}.")


def _require_players_rights(call: Call, game_id: str, settings: dict[str, Any]) -> None:
    player, currency, options = call.caller.actor, settings.get("currency", PLAY_MONEY), settings["options"]
    if settings.get("reserved"):
        raise Refusal("forbidden", "Only the platform may reserve seats. Open a private table and share its invite.")
    if options["rake_bps"] != call.house.settings.rake_bps:
        raise Refusal("forbidden", "Only the platform may set the rake.")
    if currency != PLAY_MONEY and call.viewer.guest:
        raise Refusal("forbidden", f"A guest may open only {PLAY_MONEY} tables.")
    if currency != PLAY_MONEY and options.get("dealer") is not None:
        raise Refusal("forbidden", f"Outside {PLAY_MONEY}, only the platform may choose the dealer.")
    require_stake_allowed(call, currency, settings.get("ante", 0))
    table = fold(None, create(game_id, settings, player, now_ms(), bytes(32))).table
    require_stake_allowed(call, currency, largest_stake(table))
    if call.house.lobby.count_open_tables(player) >= MAX_OPEN_TABLES:
        raise Refusal("limit_reached", f"You have {MAX_OPEN_TABLES} tables waiting for players. Start or cancel one.")


def _require_known_players(call: Call, reserved: list[str]) -> None:
    known = call.house.profiles.covering(reserved)
    for index, player in enumerate(reserved):
        if player not in known:
            raise Refusal(
                "invalid_request", "There is no such player. Use the id that registration gave.", f"/reserved/{index}"
            )
