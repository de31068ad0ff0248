"""The faults. One that hits a process waits for its next write, where it does the most harm."""

import signal
import threading
import time
from collections import Counter

from tests.chaos.proxy import LOSE_COMMAND, LOSE_REPLY, PASS

AMBUSH_SECONDS = 2
# The longest outlasts the sweep of a stake and the lease of a payout, so the process wakes up overtaken.
PAUSE_SECONDS = (0.3, 1, 1, 2.5, 2.5, 11)


class Faults:
    def __init__(self, rig, luck):
        self._rig, self._luck = rig, luck
        self._paused = {}
        self._deck = []
        self.made = Counter()
        self.recoveries = []

    def strike(self):
        """The next of a shuffled deck of every kind. One that finds nothing to hit is not counted."""
        self._rig.revive()
        if not self._deck:
            self._deck = self._luck.sample(self._kinds(), len(self._kinds()))
        name, fault, targets = self._deck.pop()
        awake = [each for each in targets if each not in self._paused or not self._paused[each].is_alive()]
        if awake and fault(self._luck.choice(awake)):
            self.made[name] += 1
            self.recoveries.append(time.time())

    def end(self):
        for timer in self._paused.values():
            timer.join()
        self._rig.revive()

    def _kinds(self):
        rig = self._rig
        return [
            ("API killed", self._kill, rig.apis),
            ("API paused", self._pause, rig.apis),
            ("API cut off after Redis acted", self._cut, rig.apis),
            ("worker killed", self._kill, rig.workers),
            ("worker paused", self._pause, rig.workers),
            ("worker cut off after Redis acted", self._cut, rig.workers),
            ("Redis killed", self._kill_redis, [rig.redis]),
            ("Redis paused", self._pause_redis, [rig.redis]),
            ("RQ's queues wiped", self._wipe, [rig.queue]),
            ("RQ's Redis killed", self._kill_redis, [rig.queue]),
            ("wallet or webhook answer lost", self._cut_outside, [rig.outside]),
        ]

    def _kill(self, process):
        verdict = self._luck.choice((LOSE_COMMAND, LOSE_REPLY))
        self._ambush(process.proxy, verdict, lambda: process.signal(signal.SIGKILL))
        self._rig.restart(process)
        return True

    def _pause(self, process):
        def resume():
            process.signal(signal.SIGCONT)
            self.recoveries.append(time.time())

        if not self._ambush(process.proxy, PASS, lambda: process.signal(signal.SIGSTOP)):
            return False
        self._paused[process] = threading.Timer(self._luck.choice(PAUSE_SECONDS), resume)
        self._paused[process].start()
        return True

    def _cut(self, process):
        return self._ambush(process.proxy, LOSE_REPLY)

    def _cut_outside(self, outside):
        return self._ambush(outside, LOSE_REPLY)

    def _kill_redis(self, redis):
        self._rig.restart(redis)
        return True

    def _pause_redis(self, redis):
        redis.signal(signal.SIGSTOP)
        time.sleep(self._luck.choice(PAUSE_SECONDS[:-1]))
        redis.signal(signal.SIGCONT)
        return True

    def _wipe(self, queue):
        give_up = time.monotonic() + AMBUSH_SECONDS
        while not queue.client.keys("rq:job:*") and time.monotonic() < give_up:
            time.sleep(0.005)
        return queue.client.flushall()

    def _ambush(self, gate, verdict, act=lambda: None):
        """Act as the next write goes by. False if none came."""
        chance, sprung = threading.Lock(), threading.Event()

        def judge(*_):
            if not chance.acquire(blocking=False):
                return PASS
            act()
            sprung.set()
            return verdict

        gate.judge = judge
        sprung.wait(AMBUSH_SECONDS)
        gate.mend()
        return not chance.acquire(blocking=False) and sprung.wait()
