"""The two things that an admin can do about an obligation."""

from events.house import House
from events.repair.acts import Act, acts_on, record_act
from events.repair.obligations import Obligation
from spadille.accounts.wallet import LEDGER
from spadille.rules import Refusal
from spadille.times import now_ms


def retry(house: House, obligation: Obligation, by: str, request: str | None = None) -> None:
    """Make it due now, even if its due list has lost it. The work itself is safe to do twice."""
    repeated = request and any(act.request == request for act in acts_on(house.store, obligation.game_id))
    if obligation.status == "owed" and not repeated:
        house.due.put(obligation.work, now_ms())
        record_act(house.store, obligation.game_id, Act(now_ms(), "retry", obligation.id, by, request))


def resolve(house: House, obligation: Obligation, by: str) -> None:
    """Record that it was paid by other means, and see that no worker pays it."""
    if obligation.status == "resolved":
        return
    if obligation.status == "paid":
        raise _already_paid()
    if obligation.kind == "payout":
        _resolve_payout(house, obligation, by)
    elif obligation.kind == "rollback" and obligation.wallet != LEDGER:
        _resolve_rollback(house, obligation, by)
    else:
        raise Refusal("wrong_phase", "This needs only a worker, and no outside wallet. Start one, and retry it.")
    house.due.finish(obligation.work)
    record_act(house.store, obligation.game_id, Act(now_ms(), "resolve", obligation.id, by, None))


def _resolve_payout(house: House, debt: Obligation, by: str) -> None:
    assert debt.player
    # The mark comes first: if this is cut short, the worker finds it and finishes the job.
    marked_by = house.resolutions.mark(debt.id, by)
    if marked_by is None:
        raise Refusal("request_in_progress", "A worker is calling the wallet about this. Try again in a few seconds.")
    if debt.wallet == LEDGER and not house.ledger.void(debt.player, debt.id) and _ledger_has_paid(house, debt):
        house.settlement.record(debt.id, resolved_by=None)
        raise _already_paid()
    house.settlement.record(debt.id, resolved_by=marked_by)


def _ledger_has_paid(house: House, debt: Obligation) -> bool:
    """A game that a failover sent back can owe another amount under an id that the ledger has used."""
    entry = house.ledger.find(debt.player or "", debt.id)
    return entry is not None and (entry.amount, entry.reason) == (debt.amount, debt.reason)


def _resolve_rollback(house: House, rollback: Obligation, by: str) -> None:
    intent = house.intents.claim(rollback.work.partition, rollback.work.subject)
    if intent is None:
        raise Refusal("wrong_phase", "This stake has just reached its game or gone back. Do not pay it again.")
    house.resolutions.mark(rollback.id, by)
    house.intents.close(intent)


def _already_paid() -> Refusal:
    return Refusal("wrong_phase", "The wallet has already been paid this. Do not pay it again by other means.")
