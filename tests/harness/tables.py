"""A table, and the steps that tests take at it."""

import random

from tests.harness.processes import eventually


class Table:
    def __init__(self, platform, game_id, players=()):
        self.platform, self.id, self.path = platform, game_id, f"/v1/games/{game_id}"
        self.players = list(players)

    def view(self, client=None):
        return (client or self.platform).get(self.path)

    def events(self, client=None, kind=None):
        events, more = [], True
        while more:
            page = (client or self.platform).get(f"{self.path}/events", after=len(events), limit=1000)
            events, more = events + page["items"], page["next_cursor"]
        return [event for event in events if kind in (None, event["type"])]

    def player(self, player_id):
        return next(player for player in self.players if player.id == player_id)

    def to_move(self):
        return self.player(self.view()["waiting_for"][0])

    def attempt(self, client, name, key=None, **body):
        """The response to a move that may be refused."""
        return client.send("POST", f"{self.path}/{name}", body, key)

    def move(self, client, name, key=None, **body):
        return client.post(f"{self.path}/{name}", body, key)

    def seat(self, *players, **body):
        for player in players:
            self.move(player, "ante", **body)
            self.players.append(player)
        return self

    def knock_out(self):
        """In Suicide with no Jokers: whoever's turn it is draws the whole deck. Gives that player."""
        game = self.view()
        player = self.player(game["waiting_for"][0])
        self.move(player, "draw", count=game["cards_left"])
        return player

    def step(self, luck=random):
        """One legal move, in any variant, that brings the end nearer. Gives the answer."""
        player = self.to_move()
        offered = {action.pop("name"): action for action in self.view(player)["actions"]}
        name = next(name for name in ("vote", "roll", "draw", "ante", "buy-back", "pass") if name in offered)
        body = {
            field: luck.choice(choice["one_of"]) if "one_of" in choice else luck.randint(choice["min"], choice["max"])
            for field, choice in offered[name].items()
        }
        return self.move(player, name, **body)

    def play_out(self):
        """To the end, and until everyone is paid. Gives the last view."""
        game = self.view()
        while game["status"] == "playing":
            game = self.step()["game"]
        return self.settled()

    def settled(self, seconds=30):
        return eventually(lambda: (game := self.view())["settled"] and game, seconds)
