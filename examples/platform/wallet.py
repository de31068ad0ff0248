"""The wallet's rules. Each call is applied inside one database transaction."""

import sqlite3
from http import HTTPStatus
from typing import Any

from books import CURRENCY

Call = dict[str, Any]


def apply(db: sqlite3.Connection, call: Call) -> HTTPStatus:
    # Before anything else: a repeat is done even if the player could not afford it now.
    if _entry(db, call["transaction_id"]):
        return HTTPStatus.OK
    user = db.execute("SELECT balance FROM users WHERE id = ?", (call["external_id"],)).fetchone()
    known = user is not None and call["currency"] == CURRENCY
    match call["type"]:
        case "rollback":
            return _rollback(db, call)
        case "debit" if known:
            return _debit(db, call, user["balance"])
        case "credit" if known:
            return _enter(db, call, call["amount"])
    return HTTPStatus.NOT_FOUND


def _debit(db: sqlite3.Connection, call: Call, balance: int) -> HTTPStatus:
    # Held up on the way, a debit can arrive after Spadille has given up on it and rolled it back.
    if db.execute("SELECT 1 FROM entries WHERE debit_id = ?", (call["transaction_id"],)).fetchone():
        return HTTPStatus.CONFLICT
    if balance < call["amount"]:
        return HTTPStatus.PAYMENT_REQUIRED
    return _enter(db, call, -call["amount"])


def _rollback(db: sqlite3.Connection, call: Call) -> HTTPStatus:
    # With no debit it moves nothing, but is still entered, so that the debit is refused if it comes.
    debit = _entry(db, call["debit_id"])
    return _enter(db, call, -debit["change"] if debit else 0)


def _entry(db: sqlite3.Connection, transaction_id: str) -> sqlite3.Row | None:
    row: sqlite3.Row | None = db.execute("SELECT * FROM entries WHERE transaction_id = ?", (transaction_id,)).fetchone()
    return row


def _enter(db: sqlite3.Connection, call: Call, change: int) -> HTTPStatus:
    db.execute(
        "INSERT INTO entries VALUES (:transaction_id, :type, :external_id, :game_id, :change, :debit_id)",
        {"debit_id": None, **call, "change": change},
    )
    db.execute("UPDATE users SET balance = balance + ? WHERE id = ?", (change, call["external_id"]))
    return HTTPStatus.OK
