"""The command line of scripts/chaos, and its report."""

import shutil
import signal
import sys
import tempfile
import time
from collections import Counter

import click

from tests.chaos.checker import objections, waits
from tests.chaos.rig import rig
from tests.chaos.run import Run

MOST_SHOWN = 30


@click.command(context_settings={"show_default": True})
@click.option("--seed", default=1, help="Fixes the tables, the choices and the faults, but not the cards or timing.")
@click.option("--games", default=2000, type=click.IntRange(1))
@click.option("--faults", default=200, type=click.IntRange(0))
@click.option("--tables", default=40, type=click.IntRange(1, 500), help="How many games are played at once.")
@click.option("--apis", default=2, type=click.IntRange(1, 16))
@click.option("--workers", default=2, type=click.IntRange(1, 16))
def command(seed, games, faults, tables, apis, workers):
    """Play games on loopback while processes are killed, paused and cut off. Exit 1 if anything was lost."""
    # As Ctrl-C does, so that the processes of the run are stopped too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    folder, began = tempfile.mkdtemp(prefix="spadille-chaos-"), time.monotonic()
    with rig(folder, apis, workers) as running:
        run = Run(running, seed, games, faults, tables, click.echo)
        evidence = run.evidence()
        found = [*objections(evidence), *own_objections(running.service)]
    for name, figure in _figures(evidence, run.faults.made):
        click.echo(f"{name:<44}{figure}")
    click.echo(f"{len(found)} objections, after {time.monotonic() - began:.0f} s")
    if found:
        # Some of each kind, so that one common kind cannot hide the others.
        shown = Counter()
        for objection in found:
            kind = objection.partition(":")[0].rstrip(" 0123456789")
            shown[kind] += 1
            if shown[kind] <= MOST_SHOWN:
                click.echo(objection)
        sys.exit(f"The store and the processes' logs are kept in {folder}")
    shutil.rmtree(folder)


def own_objections(service):
    """What the product says of itself: its reconciliation, and any error that it logged."""
    reconciled = service.command("reconcile")
    if reconciled.returncode:
        yield f"Reconciliation: {reconciled.stdout}{reconciled.stderr}"
    for line in service.logs().splitlines():
        if '"level":"error"' in line and '"logger":"rq.' not in line:
            yield f"Logged error: {line}"


def _figures(evidence, faults):
    events = [event for log in evidence.logs.values() for event in log]
    kinds, statuses = Counter(event["type"] for event in events), Counter(evidence.record.statuses)
    waited = list(waits(evidence))
    yield "Faults", faults.total()
    yield from ((f"  {name}", count) for name, count in sorted(faults.items()))
    yield "Games", len(evidence.logs)
    yield "  cancelled", kinds["game_cancelled"]
    yield "Requests", statuses.total()
    yield "  with no answer", statuses["lost"]
    yield "  answered 503", statuses[503]
    yield "Events", len(events)
    yield "  side bets", kinds["side_bet_placed"]
    yield "  made by the clock", sum(event["automatic"] for event in events)
    yield "Stakes rolled back", sum(entry.type == "rollback" for entry in evidence.entries)
    yield "Webhooks", len(evidence.announced)
    yield "Debts paid", len(waited)
    yield "  longest wait, faults included", f"{max((wait for _, wait, _ in waited), default=0):.1f} s"
    yield "  longest wait after the last fault", f"{max((wait for *_, wait in waited), default=0):.1f} s"
