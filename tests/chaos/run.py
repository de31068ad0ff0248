"""A chaos run: play and faults side by side, and then the checker."""

import random
import threading
import time

from tests.chaos.callers import Callers
from tests.chaos.checker import PAID_WITHIN_SECONDS
from tests.chaos.evidence import gather, wait_for_rest
from tests.chaos.faults import Faults
from tests.chaos.playing import Sitting

PLAYERS = 40
FUNDS = 10**7
# How many faults the games may run ahead by.
FAULTS_SPANNED = 4


class Run:
    """Games and faults keep in step, so that neither runs out first however fast the machine is."""

    def __init__(self, rig, seed, games, faults, tables, say=lambda line: None):
        self._rig, self._seed, self._games, self._faults, self._tables = rig, seed, games, faults, tables
        self._say = say
        self.faults = Faults(rig, random.Random(seed))
        self._callers = Callers([api.url for api in rig.apis], rig.outside.wallet)
        self._opened = []

    def evidence(self):
        people = [self._callers.player(FUNDS) for _ in range(PLAYERS)]
        numbers = iter(range(self._games))
        # Daemons, so that an interrupted run does not wait for its games.
        tables = [threading.Thread(target=self._play, args=(people, numbers), daemon=True) for _ in range(self._tables)]
        for table in tables:
            table.start()
        self._make_faults()
        while any(table.is_alive() for table in tables):
            self._rig.revive()
            time.sleep(0.1)
        self._rig.revive()
        # Longer than is promised, so that a late payout is seen as late and not as missing.
        wait_for_rest(self._rig.redis.client, 4 * PAID_WITHIN_SECONDS)
        reader = Callers([self._rig.service.url], self._rig.outside.wallet)
        reader.record = self._callers.record
        return gather(reader, self._rig.outside, self.faults.recoveries)

    def _make_faults(self):
        while (made := self.faults.made.total()) < self._faults:
            while len(self._opened) < self._games * (made + 1) // (self._faults + 1):
                self._rig.revive()
                time.sleep(0.02)
            self.faults.strike()
            if self.faults.made.total() > made and (made + 1) % 10 == 0:
                self._say(f"{made + 1} faults, {len(self._opened)} games")
        self.faults.end()

    def _play(self, people, numbers):
        for number in numbers:
            while self._faults * number // self._games - FAULTS_SPANNED >= self.faults.made.total():
                time.sleep(0.1)
            self._opened.append(number)
            try:
                Sitting(self._callers, people, self._seed, number).play()
            except Exception as error:
                self._callers.record.complaints.append(f"Table {number}: {type(error).__name__}: {error}")
