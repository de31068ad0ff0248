"""What the house lets a player do, beyond what the rules do. Refusals and the view's `actions` both come from here."""

from typing import Any

from service.api.calls import Call
from spadille.accounts.players import suspension
from spadille.rules import MAX_AMOUNT, PLATFORM, PLAY_MONEY, Refusal, Table, largest_stake, platform_only_options

STAKING_MOVES = ("ante", "buy-back", "side-bets")


def require_may_open(call: Call, table: Table) -> None:
    """For a player. The platform may open any table."""
    settings, for_money = call.container.settings, table.currency != PLAY_MONEY
    if table.reserved:
        raise Refusal("forbidden", "Only the platform may reserve seats. Open a private table and share its invite.")
    if for_money and call.viewer.guest:
        raise Refusal("forbidden", f"A guest may open only {PLAY_MONEY} tables.")
    if options := platform_only_options(table, {"rake_bps": settings.rake_bps}):
        raise Refusal("forbidden", f"At a table in {table.currency}, only the platform may set {options[0].name}.")
    if for_money and table.currency not in settings.player_stakes:
        raise Refusal("stake_limit", f"Players may not open tables in {table.currency}. Ask the platform for one.")
    if for_money and largest_stake(table) > settings.player_stakes[table.currency]:
        raise _over_the_limit(table, settings.player_stakes[table.currency])


def require_may_stake(call: Call, table: Table, amount: int) -> None:
    # A debit looks at the suspension again, exactly. This also covers a free seat, and puts the 403 before any 409.
    if _suspended(call):
        raise suspension()
    if amount > (most := _largest_bet(call, table)):
        raise _over_the_limit(table, most)


def allowed_actions(call: Call, table: Table, actions: list[dict[str, Any]]) -> list[dict[str, Any]]:
    allowed = []
    for action in actions:
        try:
            if action["name"] in STAKING_MOVES:
                require_may_stake(call, table, action["amount"]["min"] if "amount" in action else 0)
            elif action["name"] == "rematch":
                require_may_open(call, table)
        except Refusal:
            continue
        if "amount" in action:
            action["amount"]["max"] = min(action["amount"]["max"], _largest_bet(call, table))
        allowed.append(action)
    return allowed


def require_no_rake_named(call: Call, wanted: dict[str, Any]) -> None:
    if call.viewer.player and "rake_bps" in wanted.get("options", {}):
        raise Refusal("forbidden", "Only the platform may set the rake.")


def _suspended(call: Call) -> bool:
    player = call.container.profiles.get(call.caller.actor)
    return player is not None and player.suspended


def _largest_bet(call: Call, table: Table) -> int:
    if table.creator == PLATFORM or table.currency == PLAY_MONEY:
        return MAX_AMOUNT
    # Where the limit has since been taken away, the table's own stakes are all that is known to have been within it.
    return call.container.settings.player_stakes.get(table.currency, largest_stake(table))


def _over_the_limit(table: Table, most: int) -> Refusal:
    return Refusal("stake_limit", f"At tables that players open, a stake in {table.currency} is at most {most}.")
