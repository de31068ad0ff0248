"""A simulation is a series of rounds. Each has a new store and a seed of its own, so it can be replayed alone."""

import random
import time
from collections import Counter
from functools import partial
from typing import NamedTuple

from tests.chaos.admins import Admins
from tests.chaos.checker import PAID_WITHIN_SECONDS, feed_objections, objections, objections_after_restore
from tests.chaos.evidence import due_lists, gather, read_feed, wait_for_rest
from tests.chaos.playing import Sitting
from tests.chaos.restoring import Restore
from tests.simulation.network import FAULT_RATE, LONGEST_STRAY_SECONDS, PAUSE_SECONDS
from tests.simulation.world import simulate

GAMES_A_ROUND = 200
TABLES, PLAYERS, FUNDS = 100, 20, 10**7
# No service can recall a call that is on its way, so an admin lets those arrive before looking in the wallet.
ADMINS_WAIT_SECONDS = LONGEST_STRAY_SECONDS + max(PAUSE_SECONDS)
ADMINS_REST_SECONDS = 5
OUTAGE_SECONDS = (3, 12, 40)
# One round in this many is followed by a restore.
RESTORE_EVERY = 4


class Round(NamedTuple):
    games: int
    faults: Counter
    objections: list
    trace: str
    steps: list


def rounds(seed, games, redis_port, only=None):
    """Gives each round's number, and how it went. The second of every three has witnessed tables."""
    for number, first in enumerate(range(0, games, GAMES_A_ROUND)):
        if only in (None, number):
            own_seed, numbers = f"{seed}:{number}", range(first, min(games, first + GAMES_A_ROUND))
            stories = [partial(_play, own_seed, numbers)]
            if number % RESTORE_EVERY == 0:
                stories.append(partial(_restore, own_seed))
            for story in stories:
                (played, found), world = simulate(own_seed, redis_port, story, witnessed=number % 3 == 1)
                network = world.network
                found += world.errors.lines
                yield number, Round(played, network.faults, found, network.trace.hexdigest(), network.steps)


def _play(seed, numbers, world):
    callers, waiting, playing = world.callers(), iter(numbers), set(range(TABLES))
    people = [callers.player(FUNDS) for _ in range(PLAYERS)]
    admins = Admins(callers, random.Random(f"{seed}:admins"), partial(_after_a_wait, world.scheduler))

    def table(place):
        for number in waiting:
            try:
                Sitting(callers, people, seed, number, watched=False).play()
            except AssertionError as error:
                callers.record.complaints.append(f"Table {number}: {error}")
        playing.remove(place)
        if not playing:
            world.network.fault_rate = 0

    def meddle(obligation_id):
        try:
            admins.both_resolve(obligation_id)
        except AssertionError as error:
            callers.record.complaints.append(f"Admins: {error}")

    world.network.fault_rate, world.outside.meddle = FAULT_RATE, meddle
    outages = partial(_take_the_wallet_away, world, random.Random(f"{seed}:outages"), lambda: playing)
    admins_at_work = [partial(admins.work_while, lambda: playing, ADMINS_REST_SECONDS)] * 2
    callers.together([*(partial(table, place) for place in range(TABLES)), *admins_at_work, outages])
    return len(numbers), _judge(world, callers.record, admins)


def _judge(world, record, admins):
    """Once the last fault is over, and everything has had time to settle."""
    time.sleep(max([time.time(), *world.network.recoveries]) - time.time())
    wait_for_rest(world.redis.client, 4 * PAID_WITHIN_SECONDS)
    for thread in world.outside.meddlers:
        thread.join()
    time.sleep(ADMINS_WAIT_SECONDS + 1)
    evidence = gather(world.reader(record), world.outside, world.network.recoveries)
    found = objections(evidence) + [f"Never settled: {key}" for key in sorted(due_lists(world.redis.client))]
    for (_, owed), told_at in admins.told.items():
        if world.outside.called_at.get(owed, 0) > told_at:
            found.append(f"Called after a resolve: the wallet was sent {owed} after an admin was told to pay it")
    found += feed_objections(evidence.logs, read_feed(world.reader()))
    if (reconciled := world.command("reconcile")).returncode:
        found.append(f"Reconciliation: {reconciled.stdout}{reconciled.stderr}")
    if any(("witness" in log[0]["data"]) != world.witnessed for log in evidence.logs.values()):
        found.append("Wrong kind of table: only a round with a witness has witnessed tables, and it has no others")
    return found


def _after_a_wait(scheduler, task):
    scheduler.spawn(lambda: scheduler.sleep(ADMINS_WAIT_SECONDS) or task())


def _take_the_wallet_away(world, luck, going_on):
    while going_on():
        time.sleep(1)
        if luck.random() < 0.02:
            seconds = luck.choice(OUTAGE_SECONDS)
            world.network.note_fault("wallet away", seconds)
            world.outside.wallet.trouble = lambda call, act: 503
            time.sleep(seconds)
            world.outside.wallet.mend()


def _restore(seed, world):
    world.network.note_fault("store put back")
    # A live backup is made by a second Redis, which is outside the simulation.
    try:
        return 0, objections_after_restore(*Restore(world, seed, live=False).outcome())
    except AssertionError as error:
        return 0, [f"During the restore: {error}"]
