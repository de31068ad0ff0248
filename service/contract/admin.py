"""What admins are told: the reconciliation, obligations, and a game's verdict."""

from marshmallow import Schema, fields

from events.audit.report import KINDS, MOST_LISTED, OUTSIDE, SOURCES, USES
from events.repair import acts, obligations
from service.contract.fields import Answer, cursor, limit, next_cursor, one_of, said
from spadille.accounts.wallet import LEDGER, PLATFORM_WALLET

_GAME = "2fq4c7n5mzt3w6xe"
_ANN = "pk3m7q2xw5hd4ab"
_TOTALS = {
    "deposits": "Put in by the platform.",
    "grants": "Given by the house: guests' chips, and the stakes of bots and of guests who have expired.",
    "withdrawals": "Taken out by the platform.",
    "forfeits": "Gone back to the house: erased players' chips, and the wins of bots and of guests who have expired.",
    "balances": "In players' wallets.",
    "stakes": "In pots and in pools of side bets.",
    "owed": "Won or refunded, and not yet recorded as paid.",
    "rake": "Kept by the house.",
    "resolved": "Marked by an admin as paid by other means.",
    "archived": "What archived games took, less what they paid: mostly their rake.",
    "in_flight": "Moved in the ledger, and not yet in the logs when those were read. It may be negative.",
    "difference": "`deposits` and `grants`, less all the others. It should be 0.",
    "staked": "All that the logs record as debited.",
    "paid": "All that the logs record as credited.",
}


def _totals(name: str, parts: tuple[str, ...]) -> type[Schema]:
    return Answer.from_dict({part: said(fields.Integer, _TOTALS[part]) for part in parts}, name=name)


LedgerTotals = _totals("LedgerTotals", (*SOURCES, *USES, "difference"))
OutsideTotals = _totals("OutsideTotals", OUTSIDE)


class Discrepancy(Answer):
    EXAMPLE = {
        "kind": "payout_not_in_ledger",
        "detail": KINDS["payout_not_in_ledger"],
        "game_id": _GAME,
        "player": _ANN,
        "transaction_id": f"{_GAME}:41:0",
        "amount": 300,
        "currency": "USD",
    }
    kind = one_of(tuple(KINDS), "\n".join(f"- `{kind}`: {means}" for kind, means in KINDS.items()), required=True)
    detail = said(fields.String, "What is wrong, in words.")
    game_id = said(fields.String, "The game, if there is one.", allow_none=True)
    player = said(fields.String, "The player, if there is one.", allow_none=True)
    transaction_id = said(fields.String, "The transaction, if there is one.", allow_none=True)
    amount = said(fields.Integer, "Of the transaction, or of the difference.", allow_none=True)
    currency = said(fields.String, "The currency, if it is known.", allow_none=True)


class Checked(Answer):
    games = said(fields.Integer, "Logs whose sums were checked.")
    wallets = said(fields.Integer, "Players' ledgers.")
    transactions = said(fields.Integer, "Entries in those ledgers.")
    outside_games = said(fields.Integer, "Those of `games` in the platform's wallet, which nothing was matched with.")
    imported_games = said(fields.Integer, "Imported for audit, and left out: their money was never here.")
    archived_games = said(fields.Integer, "Archived. Only each one's sum in the ledger is checked.")


class Reconciliation(Answer):
    EXAMPLE = {
        "balanced": True,
        "at": "2027-01-01T20:00:00.000Z",
        "discrepancies": [],
        "discrepancy_count": 0,
        "unconfirmed": [],
        "unconfirmed_count": 0,
        "checked": {"games": 1, "wallets": 2, "transactions": 5}
        | dict.fromkeys(("outside_games", "imported_games", "archived_games"), 0),
        "totals": {
            "USD": dict.fromkeys((*SOURCES, *USES, "difference"), 0) | {"deposits": 2000, "balances": 1995, "rake": 5}
        },
        "outside_totals": {},
    }
    balanced = said(fields.Boolean, "There is no discrepancy, and no currency has a `difference`.")
    at = said(fields.DateTime, "When the reading began.")
    discrepancies = said(fields.List, f"The first {MOST_LISTED}.", fields.Nested(Discrepancy))
    discrepancy_count = said(fields.Integer, "How many there are in all.")
    unconfirmed = said(
        fields.List,
        f"The first {MOST_LISTED} deposits, withdrawals and grants that were begun and are not in the ledger. They "
        "unbalance nothing. If the platform was told that one succeeded, a failover lost it: send it again.",
        fields.Nested(Discrepancy),
    )
    unconfirmed_count = said(fields.Integer, "How many there are in all.")
    checked = fields.Nested(Checked, required=True)
    totals = said(fields.Dict, "The built-in ledger, by currency.", fields.String(), fields.Nested(LedgerTotals))
    outside_totals = said(
        fields.Dict,
        "Tables in the platform's own wallet, by currency. These are the logs' own sums: the wallet is not asked.",
        fields.String(),
        fields.Nested(OutsideTotals),
    )


class ObligationPaging(Schema):
    cursor = cursor("^[0-9a-f]{2}[a-z0-9:]{1,80}$")
    limit = limit(100, 1000)


class AdminAct(Answer):
    act = one_of(("retry", "resolve"), "What was done.", required=True)
    by = said(fields.String, "Which admin key did it, as in an event's `by`.")
    at = said(fields.DateTime, "When.")


class Obligation(Answer):
    EXAMPLE = {
        "id": f"{_GAME}:41:0",
        "kind": "payout",
        "status": "owed",
        "game_id": _GAME,
        "player": _ANN,
        "amount": 300,
        "currency": "USD",
        "reason": "win",
        "wallet": PLATFORM_WALLET,
        "since": "2027-01-01T20:00:00.000Z",
        "attempts": 7,
        "last_error": "WalletUnavailable: The wallet answered 500.",
        "next_attempt_at": "2027-01-01T20:00:42.000Z",
        "acts": [],
    }
    id = said(fields.String, "A payout's is also its transaction id.")
    kind = one_of(
        obligations.KINDS,
        "A `payout` is a win or a refund, `side_bets` a pool to share out, and a `rollback` a stake to give back.",
        required=True,
    )
    status = one_of(obligations.STATUSES, "`resolved` is paid by other means.", required=True)
    game_id = said(fields.String, "The game that owes it.")
    player = said(fields.String, "Null for a pool.", allow_none=True)
    amount = said(fields.Integer, "In minor units.")
    currency = said(fields.String, "The currency.")
    reason = said(fields.String, "As in a transaction.")
    wallet = one_of((LEDGER, PLATFORM_WALLET), "Where the table's money is kept.", required=True)
    since = said(fields.DateTime, "When it came to be owed.")
    attempts = said(fields.Integer, "How many have failed. If it stays 0, see whether a worker is running.")
    last_error = said(fields.String, "Why the last attempt failed.", allow_none=True)
    next_attempt_at = said(fields.DateTime, "Null when none is planned.", allow_none=True)
    acts = said(fields.List, f"Oldest first. A game keeps its last {acts.MOST_KEPT}.", fields.Nested(AdminAct))


class ObligationPage(Answer):
    items = said(fields.List, "In the order of their ids, so that a game's are together.", fields.Nested(Obligation))
    next_cursor = next_cursor()


class Verdict(Answer):
    EXAMPLE = {"game_id": _GAME, "sound": False, "version": 17, "reason": "cards_drawn has the wrong cards"}
    game_id = said(fields.String, "The game.")
    sound = said(fields.Boolean, "Whether the rules give exactly this log.")
    version = said(fields.Integer, "The last event of a sound log, or the first bad one of another.")
    reason = said(fields.String, "What is wrong with that event. It never holds a secret.", allow_none=True)
