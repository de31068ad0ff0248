"""The platform's own page, with Spadille's table in a frame."""

import table
from books import Books
from client import Client
from flask import Flask, render_template

# A real platform knows its visitor from their session.
VISITOR = "user-1"


def create_website(books: Books) -> Flask:
    """Set `SPADILLE` in its config to the platform's client."""
    app = Flask(__name__, template_folder=".")

    @app.get("/")
    def page() -> str:
        return render_template("page.html", user=books.user(VISITOR), spadille=app.config["SPADILLE"].url)

    @app.get("/balance")
    def balance() -> dict[str, int]:
        return {"balance": books.user(VISITOR)["balance"]}

    @app.post("/token")
    def token() -> dict[str, str]:
        return {"token": table.Player(app.config["SPADILLE"], books.user(VISITOR)).token}

    @app.post("/seat")
    def seat() -> dict[str, str]:
        """The visitor's table, or a new one."""
        platform: Client = app.config["SPADILLE"]
        players = table.sign_in(platform, books)
        live = [*platform.items("/v1/games", status="playing"), *platform.items("/v1/games", status="open")]
        return {
            "token": players[VISITOR].token,
            "game_id": live[0]["id"] if live else table.open_for(platform, players),
        }

    return app
