"""Follow Spadille's feed into SQLite: revenue by day and brand, and the players' standings.

Each page and its cursor are one transaction, so it may be killed at any moment and counts nothing twice.
"""

import argparse
import os
import sqlite3
import sys
import time
from typing import Any

import requests

SCHEMA = """
CREATE TABLE IF NOT EXISTS position (only INTEGER PRIMARY KEY CHECK (only = 1), cursor TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS games (id TEXT PRIMARY KEY, currency TEXT NOT NULL, brand TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS revenue (day, brand, currency, rake INT, games INT, PRIMARY KEY (day, brand, currency));
CREATE TABLE IF NOT EXISTS standings (player, currency, staked INT, paid INT, PRIMARY KEY (player, currency));
"""
ADD_REVENUE = """INSERT INTO revenue VALUES (?, ?, ?, ?, 1)
ON CONFLICT DO UPDATE SET rake = rake + excluded.rake, games = games + 1"""
ADD_STANDING = """INSERT INTO standings VALUES (?, ?, ?, ?)
ON CONFLICT DO UPDATE SET staked = staked + excluded.staked, paid = paid + excluded.paid"""
STAKES = ("ante_paid", "buy_back_paid", "side_bet_placed")
TYPES = ",".join(("game_created", *STAKES, "payout_completed", "game_finished"))


class Projection:
    def __init__(self, url: str, key: str, database: str) -> None:
        self._url = url
        self._http = requests.Session()
        self._http.headers["Authorization"] = f"Bearer {key}"
        self._db = sqlite3.connect(database)
        self._db.executescript(SCHEMA)

    def take_page(self, wait: int, limit: int) -> bool:
        """True if there is more to take at once."""
        (cursor,) = self._db.execute("SELECT max(cursor) FROM position").fetchone()
        page = self._get("/v1/events", cursor=cursor, types=TYPES, wait=wait, limit=limit)
        with self._db:
            for event in page["items"]:
                self._apply(event)
            self._db.execute("REPLACE INTO position VALUES (1, ?)", (page["next_cursor"],))
        return bool(page["more"])

    def _apply(self, event: dict[str, Any]) -> None:
        kind, data = event["type"], event["data"]
        currency, brand = self._table(event["game_id"], data if kind == "game_created" else None)
        if kind == "game_finished":
            self._db.execute(ADD_REVENUE, (event["at"][:10], brand, currency, data["rake"]))
        elif kind == "payout_completed":
            self._db.execute(ADD_STANDING, (data["player"], currency, 0, data["amount"]))
        elif kind in STAKES and data["amount"] and not data.get("bot"):
            self._db.execute(ADD_STANDING, (data["player"], currency, data["amount"], 0))

    def _table(self, game_id: str, created: dict[str, Any] | None) -> tuple[str, str]:
        if known := self._db.execute("SELECT currency, brand FROM games WHERE id = ?", (game_id,)).fetchone():
            return known[0], known[1]
        # A game may have opened before the oldest event that the feed keeps.
        table = created or self._get(f"/v1/games/{game_id}")
        found = table["currency"], (table.get("metadata") or {}).get("brand", "")
        self._db.execute("INSERT INTO games VALUES (?, ?, ?)", (game_id, *found))
        return found

    def _get(self, path: str, **query: Any) -> Any:
        while True:
            try:
                answer = self._http.get(self._url + path, params=query, timeout=40)
            except requests.RequestException as error:
                print(f"No answer ({type(error).__name__}). Trying again.", file=sys.stderr)
            else:
                if answer.ok:
                    return answer.json()
                if answer.status_code < 500 and answer.status_code != 429:
                    sys.exit(f"{path} was refused with {answer.status_code}: {answer.text}")
            time.sleep(1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="The key is read from SPADILLE_KEY.")
    parser.add_argument("--url", default="http://127.0.0.1:8000")
    parser.add_argument("--database", default="projection.sqlite")
    parser.add_argument("--limit", type=int, default=1000, help="events in a page")
    parser.add_argument("--once", action="store_true", help="stop on catching up")
    given = parser.parse_args()
    if not (key := os.environ.get("SPADILLE_KEY")):
        sys.exit("Set SPADILLE_KEY to a platform key, or to any key with the scope `read`.")
    projection = Projection(given.url.rstrip("/"), key, given.database)
    while projection.take_page(0 if given.once else 30, given.limit) or not given.once:
        pass


if __name__ == "__main__":
    main()
