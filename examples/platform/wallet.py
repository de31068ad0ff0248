"""The wallet's rules. Each call is applied inside one database transaction."""

import sqlite3
from http import HTTPStatus
from typing import Any

from books import CURRENCY

Call = dict[str, Any]


class Refused(Exception):
    """A debit that the player should be told the reason for. Spadille shows them both parts."""

    def __init__(self, code: str, message: str) -> None:
        self.body = {"player_code": code, "player_message": message}


def apply(db: sqlite3.Connection, call: Call) -> HTTPStatus:
    # Before anything else: a repeat is done even if the player could not afford it now.
    if _entry(db, call["transaction_id"]):
        return HTTPStatus.OK
    user = db.execute("SELECT * FROM users WHERE id = ?", (call["external_id"],)).fetchone()
    known = user is not None and call["currency"] == CURRENCY
    match call["type"]:
        case "rollback":
            return _rollback(db, call)
        case "close":
            return _enter(db, call, 0)
        case "debit" if known:
            return _debit(db, call, user)
        case "credit" if known:
            return _enter(db, call, call["amount"])
    return HTTPStatus.NOT_FOUND


def _debit(db: sqlite3.Connection, call: Call, user: sqlite3.Row) -> HTTPStatus:
    # Held up on the way, a debit can arrive after Spadille has given up on it and rolled it back.
    if db.execute("SELECT 1 FROM entries WHERE debit_id = ?", (call["transaction_id"],)).fetchone():
        return HTTPStatus.CONFLICT
    if user["balance"] < call["amount"]:
        return HTTPStatus.PAYMENT_REQUIRED
    if user["daily_limit"] is not None and _staked_today(db, user["id"]) + call["amount"] > user["daily_limit"]:
        raise Refused("daily_limit", "This stake would take you over your daily limit. You can play again tomorrow.")
    return _enter(db, call, -call["amount"])


def _staked_today(db: sqlite3.Connection, user_id: str) -> int:
    query = """SELECT total(-change) FROM entries AS debit WHERE type = 'debit' AND user_id = ? AND day = date()
    AND NOT EXISTS (SELECT 1 FROM entries WHERE debit_id = debit.transaction_id)"""
    return int(db.execute(query, (user_id,)).fetchone()[0])


def _rollback(db: sqlite3.Connection, call: Call) -> HTTPStatus:
    # With no debit it moves nothing, but is still entered, so that the debit is refused if it comes.
    debit = _entry(db, call["debit_id"])
    return _enter(db, call, -debit["change"] if debit else 0)


def _entry(db: sqlite3.Connection, transaction_id: str) -> sqlite3.Row | None:
    row: sqlite3.Row | None = db.execute("SELECT * FROM entries WHERE transaction_id = ?", (transaction_id,)).fetchone()
    return row


def _enter(db: sqlite3.Connection, call: Call, change: int) -> HTTPStatus:
    db.execute(
        "INSERT INTO entries VALUES (:transaction_id, :type, :external_id, :game_id, :change, :debit_id, "
        ":brand, date())",
        {"debit_id": None, **call, "change": change, "brand": call.get("metadata", {}).get("brand")},
    )
    db.execute("UPDATE users SET balance = balance + ? WHERE id = ?", (change, call["external_id"]))
    return HTTPStatus.OK
