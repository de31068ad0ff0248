"""Faults that need the right request at the right moment, so each opens a table of its own."""

import contextlib
import threading
import time
from functools import partial

import requests

from tests.chaos.callers import ADMIN, PLATFORM, RETRY_SECONDS, erasure, request
from tests.chaos.outside import OUTSIDE_CURRENCY
from tests.chaos.proxy import PASS
from tests.harness.client import succeeded
from tests.harness.processes import eventually, free_port

ANTE = 100
CROWD = 10
# A wallet that is known to be down is sent only enough debits to notice its return.
NOTICED_WITHIN_SECONDS, MOST_PROBES_A_SECOND = 3, 2
SKEWED_SECONDS = 3


class Mishaps:
    def __init__(self, rig, callers, admins, luck, outage_seconds):
        self._rig, self._callers, self._admins, self._luck = rig, callers, admins, luck
        self._wallet, self._outage_seconds = rig.outside.wallet, outage_seconds
        self.recoveries = []

    def wallet_away(self, _):
        """A winner waits, while a crowd goes on trying to sit."""
        debits = []

        def fail(call, act):
            if call["type"] == "debit":
                debits.append(time.monotonic())
            return 503

        def keep_trying(sent):
            while time.monotonic() < back_at:
                self._callers.attempt(self._luck.choice(self._callers.clients), sent)
                time.sleep(RETRY_SECONDS)

        with self._table(max_players=CROWD + 1) as lobby, self._table() as game:
            crowd = [request(self._player(), f"{lobby}/ante") for _ in range(CROWD)]
            last_draw = self._start(game)
            with self._trouble(fail):
                back_at = time.monotonic() + self._outage_seconds
                succeeded(self._callers.insist(last_draw))
                self._callers.together([partial(keep_trying, sent) for sent in crowd])
            self.recoveries.append(time.time())
            for sent in crowd:
                succeeded(self._callers.insist(sent))
        late = sum(moment > debits[0] + NOTICED_WITHIN_SECONDS for moment in debits)
        if late > MOST_PROBES_A_SECOND * len(self._rig.apis) * self._outage_seconds:
            self._callers.record.complaints.append(f"Flooded wallet: {late} debits in {self._outage_seconds} s away")
        return True

    def interim_answers(self, api):
        """Taking the 1xx for the answer would give one debit's 200 to the next, of a player with nothing."""
        with self._table(max_players=6) as game:
            antes = [request(self._player(funds), f"{game}/ante") for funds in (ANTE, 0) * 4]
            client = self._rig.client(api.url)
            self._rig.outside.interim_status = self._luck.choice((102, 103))
            try:
                for sent in antes:
                    self._callers.attempt(client, sent)
            finally:
                self._rig.outside.interim_status = None
            for sent in antes:
                self._callers.insist(sent)
        return True

    def admin_against_worker(self, _):
        """An admin resolves a rollback, and then a refund, while each is on its way into the wallet."""
        met, reader = {}, self._rig.client(self._rig.service.url)

        def meddle(call, act):
            if call["external_id"] != player.external_id or call["type"] in met:
                return act()
            if call["type"] == "debit":
                met["debit"] = act()
                return 500
            owed = f"{call['game_id']}:rollback:{call['debit_id']}" if "debit_id" in call else call["transaction_id"]
            met[call["type"]] = owed
            self._admins.resolve(ADMIN, owed, reader)
            return act()

        player = self._player(2 * ANTE)
        with self._trouble(meddle):
            with self._table() as game:
                succeeded(self._callers.insist(request(player, f"{game}/ante")))
            self._until(lambda: len(met) == 3 or not self._is_owed(player))
        for kind in met.keys() - {"debit"}:
            self._admins.resolve(ADMIN, met[kind])
        return True

    def admin_against_admin(self, _):
        """The wallet will not take one player's refund, and two admins resolve it."""
        player, refused = self._player(), []

        def refuse(call, act):
            if (call["type"], call["external_id"]) != ("credit", player.external_id):
                return act()
            refused.append(call["transaction_id"])
            return 422

        with self._trouble(refuse):
            with self._table() as game:
                succeeded(self._callers.insist(request(player, f"{game}/ante")))
            self._until(lambda: refused or not self._is_owed(player))
            if refused:
                self._admins.both_resolve(refused[0])
        return True

    def erasure_against_seat(self, api):
        """At a table with no ante, the platform asks for an erasure before each of the ante's writes."""
        player, reader, asked = self._player(0), self._rig.reader(self._callers.record), threading.Event()

        def erase(text):
            if game.rpartition("/")[2] in text and player.id not in reader.record.erased:
                reader.attempt(reader.clients[0], erasure(player))
                asked.set()
            return PASS

        with self._table(ante=0, options={"re_ante": ANTE}) as game:
            sent = request(player, f"{game}/ante")
            api.proxy.judge = erase
            self._callers.attempt(self._rig.client(api.url), sent)
            api.proxy.mend()
            self._callers.insist(sent)
            self._callers.insist(erasure(player))
        return asked.is_set()

    def skewed_clock(self, _):
        """An API process and a worker join for a few seconds, an hour out."""
        self._rig.store.wait_for_replicas()
        launch, port = self._rig.service.launch_skewed, free_port()
        client = self._rig.client(f"http://127.0.0.1:{port}")
        with contextlib.ExitStack() as stack:
            api = stack.enter_context(launch(3600, "api", "--port", port))
            worker = stack.enter_context(launch(self._luck.choice((3600, -3600)), "worker"))
            eventually(lambda: api.popen.poll() is not None or _answers(client), 120)
            stack.callback(setattr, self._callers, "clients", self._callers.clients)
            self._callers.clients = [*self._callers.clients, client]
            with self._table() as game:
                last_draw = self._start(game)
                self._callers.attempt(client, last_draw)
                succeeded(self._callers.insist(last_draw))
            time.sleep(SKEWED_SECONDS)
            assert api.popen.poll() is worker.popen.poll() is None, "A skewed process stopped, so this tried nothing"
        return True

    def _player(self, funds=ANTE):
        return self._callers.player(funds, in_ledger=False)

    def _start(self, game):
        """Seats two, and gives the draw that ends the game."""
        people = {each.id: each for each in (self._player(), self._player())}
        for person in people.values():
            view = succeeded(self._callers.insist(request(person, f"{game}/ante")))["game"]
        return request(people[view["waiting_for"][0]], f"{game}/draw", count=52)

    def _is_owed(self, player):
        owed = self._callers.get("/v1/admin/obligations", ADMIN, limit=1000)["items"]
        return any(each["player"] == player.id for each in owed)

    def _until(self, check):
        eventually(lambda: self._rig.revive() or check(), self._callers.patience)

    @contextlib.contextmanager
    def _table(self, **settings):
        """Gives its path. It is cancelled afterwards, if it is not over."""
        usual = {"ante": ANTE, "currency": OUTSIDE_CURRENCY, "max_players": 2, "turn_seconds": 3600}
        game = succeeded(self._callers.insist(request(PLATFORM, "/v1/games", **usual | settings)))
        yield f"/v1/games/{game['id']}"
        self._callers.insist(request(ADMIN, f"/v1/games/{game['id']}/cancel"))

    @contextlib.contextmanager
    def _trouble(self, trouble):
        self._wallet.trouble = trouble
        try:
            yield
        finally:
            self._wallet.mend()


def _answers(client):
    with contextlib.suppress(requests.RequestException):
        return client.send("GET", "/healthz", timeout=5) is not None
