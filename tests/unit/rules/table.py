"""A game in memory, for tests to play."""

import json
from pathlib import Path

from spadille import rules
from spadille.rules import ADMIN, PLATFORM, TABLE, Command, Event, Refusal, Viewer
from spadille.rules.variants import rules_of

START = 1_800_000_000_000
HOUSE_VIEWERS = (Viewer(PLATFORM), Viewer(ADMIN))
VECTORS = Path(__file__).parent / "vectors"
GAME_VECTORS = [json.loads(line) for line in (VECTORS / "games.jsonl").read_text().splitlines()]


def as_viewer(actor):
    return Viewer(actor) if actor in (PLATFORM, ADMIN) else Viewer("player", actor)


def kinds(events):
    return [event.type for event in events]


def data_of(events, kind):
    return [event.data for event in events if event.type == kind]


def cards_in(events):
    return " ".join(card for data in data_of(events, "cards_drawn") for card in data["cards"])


class Game:
    def __init__(self, *, seed=bytes(32), game_id="g", creator=PLATFORM, **settings):
        self.now = START
        self.events = rules.create(game_id, settings, creator, self.now, seed)
        self.state = rules.fold(None, self.events)

    def command(self, actor, name, body):
        return Command(name, actor, body, self.now, f"t{self.state.version}", "key-1" if actor == ADMIN else None)

    def do(self, actor, name, **body):
        return self.append(rules.decide(self.state, self.command(actor, name, body)))

    def append(self, events):
        self.events += events
        self.state = rules.fold(self.state, events)
        return events

    def refusal(self, actor, name, **body):
        """The code that this move is refused with, or None. The game stays as it is."""
        try:
            rules.decide(self.state, self.command(actor, name, body))
        except Refusal as refusal:
            return refusal.code
        return None

    def tick(self, after=None, **body):
        """Lets `after` milliseconds pass, or waits until something is due."""
        self.now = max(self.now, rules.due_at(self.state)) if after is None else self.now + after
        return self.do(TABLE, "tick", **{"luck": self.state.version, "outage_ended_at": 0, **body})

    def pay_out(self):
        for pool in self.state.closed_pools:
            self.do(TABLE, "settle", pool=pool)
        for debt in self.state.debts:
            self.do(TABLE, "record_payout", debt=debt)

    def stack(self, cards, *, left=None):
        """Given: these cards are on top, and if `left` is set, only so many remain."""
        top = cards.split()
        rest = sorted((card for card in self.state.deck if card not in top), key=lambda card: card == "AS")
        if left is not None:
            rest = rest[len(rest) - (left - len(top)) :]
        self.state = self.state.copy()
        self.state.deck = (*top, *rest)

    def draws(self, player, cards, **body):
        """When: the player draws exactly these cards, after rolling their number if the game has a die."""
        self.stack(cards)
        count, moves = len(cards.split()), rules_of(self.state).rule_for
        if "roll" in moves:
            self.rolls(player, count)
        elif moves["draw"].choices:
            body = {"count": count, **body}
        return self.do(player, "draw", **body)

    def rolls(self, player, value):
        data = {"player": player, "value": value}
        self.append([Event(self.state.version + 1, "die_rolled", self.now, player, False, data)])

    def view(self, actor=PLATFORM):
        return rules.view(self.state, as_viewer(actor), {})

    def proof(self, actor=PLATFORM):
        return json.loads(json.dumps(rules.proof(self.state, self.events, as_viewer(actor))))

    def net(self):
        """What each wallet has gained, going by stakes and completed payouts alone."""
        net = dict.fromkeys(self.state.sittings, 0)
        for event in self.events:
            if stake := rules.stake_in(event):
                net[stake.player] -= stake.amount
            elif event.type == "payout_completed":
                net[event.data["player"]] += event.data["amount"]
        return net


def playing(variant="suicide", players="abc", *, table=None, **options):
    """A game for an ante of 100 that has just started. Each letter is a player; the last deals, so `a` goes first."""
    count = len(players)
    settings = {"ante": 100, "min_players": count, "max_players": count, **(table or {})}
    game = Game(variant=variant, options={"dealer": count - 1, **options}, **settings)
    for player in players:
        game.do(player, "ante")
    return game


def play_vector(vector):
    """The finished game, and the cards that each move turned."""
    seats = len(vector["client_seeds"])
    game = Game(
        seed=bytes.fromhex(vector["server_seed"]),
        game_id=vector["game_id"],
        min_players=seats,
        max_players=seats,
        **{name: vector[name] for name in ("variant", "options", "ante")},
    )
    for seat, seed in enumerate(vector["client_seeds"]):
        game.do(f"p{seat}", "ante", client_seed=seed)
    turned = []
    for seat, name, body, *_ in vector["moves"]:
        body = {field: f"p{value}" if field in ("on", "suspect") else value for field, value in body.items()}
        turned.append(cards_in(game.do(f"p{seat}", name, **body)))
    game.pay_out()
    return game, turned
