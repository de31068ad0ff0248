"""The command behind scripts/bench."""

import asyncio
import gc
import json
import resource
import signal
import sys
import tempfile
import time
from pathlib import Path

import click

from benchmarks import ratios, release, report, servers
from benchmarks.delays import delays
from benchmarks.growth import growth
from benchmarks.load import Plan
from benchmarks.scaling import scaling
from benchmarks.servers import SCRATCH
from benchmarks.storage import storage
from benchmarks.tables import Json
from benchmarks.wire import BenchError
from benchmarks.witnessed import witnessed

PARTS = {
    "floor": ratios.against_the_floor,
    "release": ratios.against_the_release,
    "peer": ratios.against_the_peer,
    "streams": ratios.with_idle_streams,
    "store": ratios.with_a_larger_store,
    "feed": ratios.with_the_feed_followed,
    "witnessed": witnessed,
    "scaling": scaling,
    "delays": delays,
    "growth": growth,
    "storage": storage,
}
SETUP_SECONDS = 600
SPARE_FILES = 1000


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--rounds", type=click.IntRange(1, 25), default=5, show_default=True, help="Rounds for each side.")
@click.option("--seconds", type=click.FloatRange(0.1, 10), default=2.0, show_default=True, help="Length of a round.")
@click.option("--streams", type=click.IntRange(1, 8000), default=5000, show_default=True, help="Idle streams.")
@click.option(
    "--games", type=click.IntRange(1, 5000), default=2000, show_default=True, help="Games in the smaller store."
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of Markdown.")
def main(parts: tuple[str, ...], as_json: bool, **sizes: float) -> None:
    """Measure the service on this machine: the parts named, or all of them. docs/performance.md has the method."""
    if sys.platform != "linux":
        raise click.ClickException("This reads each server's CPU time and memory as Linux reports them.")
    parts = tuple(dict.fromkeys(parts or PARTS))
    results: Json = {"ratios": {}, "sides": {}, "figures": {}, "bytes_per_event_by_key": {}}
    try:
        if "peer" in parts:
            servers.install_peer()
        if "release" in parts:
            release.install()
        if "streams" in parts:
            _allow_open_files(int(sizes["streams"]) + SPARE_FILES)
        started = time.monotonic()
        for part in parts:
            click.echo(f"{time.monotonic() - started:4.0f} s  {part}", err=True)
            for section, found in asyncio.run(_run(part, sizes)).items():
                results[section] |= found
    except BenchError as error:
        raise click.ClickException(str(error)) from None
    except asyncio.CancelledError:
        raise click.Abort from None
    results["run"] = {"machine": report.machine(), **sizes, "took_seconds": round(time.monotonic() - started)}
    click.echo(json.dumps(results, indent=2) if as_json else report.markdown(results))


async def _run(part: str, sizes: Json) -> Json:
    # The servers have sessions of their own, so only an orderly end here stops them.
    for number in (signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(number, asyncio.current_task().cancel)
    SCRATCH.mkdir(exist_ok=True)
    # So that the client's own collections are short, and do not show as the server's delays.
    gc.freeze()
    with tempfile.TemporaryDirectory(dir=SCRATCH) as folder:
        plan = Plan(Path(folder), **sizes)
        try:
            async with asyncio.timeout(SETUP_SECONDS + 10 * plan.rounds * plan.seconds):
                return await PARTS[part](plan)
        except (BenchError, OSError) as error:
            logs = [f"{log.name}:\n{log.read_text(errors='replace')[-2000:]}" for log in plan.folder.glob("*.log")]
            cause = str(error) or "A server stopped answering."
            raise BenchError("\n".join([f"In {part}: {cause}", *logs])) from None


def _allow_open_files(wanted: int) -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if hard < wanted:
        raise BenchError(f"The streams need {wanted} open files, and the limit is {hard}. Raise it, or use --streams.")
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


if __name__ == "__main__":
    main(prog_name="scripts/bench")
