"""A small platform that adds Spadille's games: it seats its users, keeps their money, and reconciles the round."""

import argparse
import base64
import contextlib
import os
import secrets
import signal
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import table
from books import CURRENCY, Books
from client import Client
from hosting import serving, spadille_reconcile, spadille_serve
from receiver import create_app
from reconcile import differences

USERS = {"user-1": "Ann", "user-2": "Bo", "user-3": "Cleo"}
FUNDS = 10_000
WAIT_SECONDS = 60


def play_a_round(books: Books, folder: Path) -> None:
    for user_id, name in USERS.items():
        books.add_user(user_id, name, FUNDS)
    platform_key = secrets.token_hex(24)
    wallet_secret = "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()
    app = create_app(books, wallet_secret)

    with serving(app, 0) as own_url:
        settings = {
            "SPADILLE_PLATFORM_KEYS": platform_key,
            "SPADILLE_WALLET_URL": f"{own_url}/wallet",
            "SPADILLE_WALLET_SECRET": wallet_secret,
            # Webhooks go only to public addresses, unless they are listed here.
            "SPADILLE_WEBHOOK_ALLOW": "127.0.0.1/32",
        }
        with spadille_serve(folder, settings) as spadille_url:
            platform = Client(spadille_url, platform_key)
            app.config["WEBHOOK_SECRET"] = platform.post("/v1/webhooks", url=f"{own_url}/webhooks")["secret"]

            players = table.sign_in(platform, books)
            game_id = table.seat(platform, players)
            print(f"{len(players)} users have paid {table.ANTE} each, in minor units of {CURRENCY}.")
            table.play(platform, players, game_id)

            wait_until("the webhooks", lambda: {"game_finished", "payout_completed"} <= set(books.events(game_id)))
            print(f"Webhooks heard: {', '.join(books.events(game_id))}.")
            wait_until("every payout", lambda: platform.get(f"/v1/games/{game_id}")["settled"])
            check_statement(books, folder)
            reconcile(platform, books, game_id)


def check_statement(books: Books, folder: Path) -> None:
    """As Spadille's admin would at month end, or after a restore."""
    statement = folder / "statement.csv"
    books.write_statement(statement)
    result = spadille_reconcile(folder, statement)
    if result.returncode:
        sys.exit(result.stdout + result.stderr)
    print(f"spadille reconcile --wallet {statement.name}\n{result.stdout}", end="")


def reconcile(platform: Client, books: Books, game_id: str) -> None:
    listed = list(platform.items("/v1/transactions", game=game_id))
    print("Spadille's transactions:")
    for row in reversed(listed):
        print(f"  {row['type']:<7}{row['external_id'] or '':<8}{row['amount']:>6}")
    print("The platform's balances:")
    for user in books.users():
        print(f"  {user['name']:<15}{user['balance']:>6}")
    if found := differences(books.changes(game_id), listed):
        sys.exit("\n".join(["The books differ:", *found]))
    print("The books agree.")


def serve_the_wallet(books: Books, port: int) -> None:
    secret = os.environ.get("SPADILLE_WALLET_SECRET") or sys.exit("Set SPADILLE_WALLET_SECRET.")
    books.add_user("spadille-test", "Test player", FUNDS)
    with serving(create_app(books, secret), port) as url, contextlib.suppress(KeyboardInterrupt):
        print(f"The wallet is at {url}/wallet until Ctrl-C.", flush=True)
        signal.pause()


def wait_until(what: str, check: Callable[[], bool]) -> None:
    give_up = time.monotonic() + WAIT_SECONDS
    while not check():
        if time.monotonic() > give_up:
            sys.exit(f"Gave up waiting for {what} after {WAIT_SECONDS} seconds.")
        time.sleep(0.1)


def main() -> None:
    parser = argparse.ArgumentParser(prog="examples/platform/run", description=__doc__)
    parser.add_argument("--wallet-only", type=int, metavar="PORT", help="only serve the wallet, for check-wallet")
    port = parser.parse_args().wallet_only
    # As with Ctrl-C, Spadille is stopped and the folder removed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with tempfile.TemporaryDirectory(prefix="platform-") as folder:
        books = Books(Path(folder, "books.sqlite"))
        if port is None:
            play_a_round(books, Path(folder))
        else:
            serve_the_wallet(books, port)


if __name__ == "__main__":
    main()
