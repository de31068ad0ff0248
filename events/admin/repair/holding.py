"""Holding the games of a store that has gone back in time, and the three ways out of a hold."""

from typing import NamedTuple

from events.admin.audit.logs import read_history
from events.admin.inventory import game_of_log, scan_names
from events.admin.progress import Progress, counted, quietly
from events.admin.repair.acts import Act, acts_on, record_act
from events.admin.repair.remedies import ledger_has_paid
from events.bootstrap import House
from events.handlers.commands import Outcome
from events.payments.resolutions import VOID_MARK, rollback_id
from events.scheduling import due
from events.store import epoch
from events.store.holds import Hold, Override, Void
from events.store.idempotency import Request
from events.store.unreadable import MALFORMED
from spadille.accounts.wallet import LEDGER
from spadille.ids import partition_of
from spadille.rules import ADMIN, Command, Refusal, State
from spadille.times import now_ms


class WrittenOff(NamedTuple):
    player: str
    # `stake`, `payout` or `rollback`.
    kind: str
    amount: int
    obligation: str | None


def hold_games(house: House, reason: str, *, outside_only: bool = False, progress: Progress = quietly) -> int:
    """Hold every game that is not at rest. Gives how many games are held now."""
    epoch.renew(house.store)
    for intent in house.intents.unfinished():
        if intent.wallet != LEDGER or not outside_only:
            house.holds.hold(intent.transfer.game_id, reason)
    for game_id in counted(filter(None, map(game_of_log, scan_names(house.store))), progress, "Holding games"):
        if _needs_hold(house, game_id, outside_only):
            house.holds.hold(game_id, reason)
    return house.holds.count()


def release(house: House, game_id: str, by: str, *, wallet_checked: bool, request: Request | None = None) -> Outcome:
    state, hold = house.games.load(game_id).state, house.holds.find(game_id)
    if hold is None:
        return _repeat_release(house, state, by, request)
    _require_liftable(state, hold, wallet_checked)
    outcome = house.commands.submit(game_id, Command("extend", ADMIN, {}, 0, by=by), request, Override(hold, lift=True))
    if not outcome.events:
        house.holds.lift(hold)
        record_act(house.store, game_id, Act(now_ms(), "release", game_id, by, request and request.name))
    _hurry(house, outcome.state)
    return outcome


def cancel(
    house: House, game_id: str, by: str, reason: str | None, *, wallet_checked: bool, request: Request | None = None
) -> Outcome:
    """An admin's, of a game that may be held."""
    command, hold = Command("cancel", ADMIN, {"reason": reason}, 0, by=by), house.holds.find(game_id)
    if hold is None:
        return house.commands.submit(game_id, command, request)
    _require_liftable(house.games.load(game_id).state, hold, wallet_checked)
    outcome = house.commands.submit(game_id, command, request, Override(hold, lift=True))
    _hurry(house, outcome.state)
    return outcome


def void(house: House, game_id: str, by: str) -> list[WrittenOff]:
    """Settle a held game with no wallet call. Safe to repeat, and any admin may finish one that was cut short."""
    hold = house.holds.find(game_id)
    if hold and not hold.voided_by:
        hold = house.holds.begin_void(hold, Void(by, house.games.load(game_id).state.version, hold.at))
    begun = house.holds.void_of(game_id)
    if begun is None:
        raise _not_held()
    if hold:
        _write_off(house, hold, begun.by)
    elif begun.by != by:
        raise Refusal("wrong_phase", f"Admin key {begun.by} has already voided this game.")
    return sorted(_written_off(house, game_id, begun), key=lambda each: (*each[:3], each.obligation or ""))


def _needs_hold(house: House, game_id: str, outside_only: bool) -> bool:
    try:
        history = read_history(house.log, game_id)
    except MALFORMED:
        # A later release, or a repair, could set it going.
        return True
    return bool(history and not history.state.settled and not (outside_only and history.state.table.wallet == LEDGER))


def _require_liftable(state: State, hold: Hold, wallet_checked: bool) -> None:
    if hold.voided_by:
        raise Refusal("wrong_phase", f"Admin key {hold.voided_by} has begun to void this game. Void it to finish that.")
    if state.table.wallet != LEDGER and not wallet_checked:
        raise Refusal(
            "wrong_phase",
            "This game is held, and the platform's wallet may have gone on with it. Send `wallet_checked: true` if the "
            "wallet has no movement for it that its log lacks, and otherwise void it.",
        )


def _repeat_release(house: House, state: State, by: str, request: Request | None) -> Outcome:
    if request and any(act.request == request.name for act in acts_on(house.store, state.id)):
        return Outcome([], state)
    return house.commands.repeat_or_refuse(state.id, request, _not_held())


def _not_held() -> Refusal:
    return Refusal("wrong_phase", "This game is not held. GET /v1/admin/holds lists those that are.")


def _hurry(house: House, state: State) -> None:
    """If this is cut short, the work still comes round by itself."""
    for work in (*due.owed_work(state), *(intent.work for intent in house.intents.of_game(state.id))):
        house.due.bring_forward(work, now_ms())


def _write_off(house: House, hold: Hold, by: str) -> None:
    game_id, state = hold.game_id, house.games.load(hold.game_id).state
    for open_intent in house.intents.of_game(game_id):
        if intent := house.intents.claim(partition_of(game_id), open_intent.transfer.transaction_id, hold):
            if intent.transfer.amount:
                house.resolutions.mark(rollback_id(game_id, intent.transfer.transaction_id), VOID_MARK + by, hold)
            house.intents.close(intent)
    for debt in state.debts.values():
        marked_by = house.resolutions.mark(debt.id, VOID_MARK + by, hold)
        if state.table.wallet == LEDGER and ledger_has_paid(house, debt):
            house.settlement.record(debt.id, None, Override(hold, lift=False))
        elif not marked_by.startswith(VOID_MARK):
            house.settlement.record(debt.id, marked_by, Override(hold, lift=False))
    command = Command("void", ADMIN, {}, 0, by=by)
    if not house.commands.submit(game_id, command, override=Override(hold, lift=True)).events:
        house.holds.lift(hold)


def _written_off(house: House, game_id: str, begun: Void) -> list[WrittenOff]:
    state = house.games.load(game_id).state
    found = [WrittenOff(player, "stake", amount, None) for player, amount in state.voided.items()]
    for event in house.log.events(game_id, begun.version):
        if event.type == "payout_completed" and event.data.get("resolved"):
            found.append(WrittenOff(event.data["player"], "payout", event.data["amount"], event.data["transaction_id"]))
    for row in house.intents.rolled_back(game_id):
        own_id = rollback_id(game_id, row.transaction_id)
        if row.type == "debit" and row.player and house.resolutions.marked_by(own_id) == VOID_MARK + begun.by:
            found.append(WrittenOff(row.player, "rollback", row.amount, own_id))
    return [each for each in found if each.player not in state.bots]
