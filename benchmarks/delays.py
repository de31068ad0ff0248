"""How long a payout takes, and how late a deadline fires: on an idle service, and at half of full load."""

import asyncio
import itertools
import random
import time
from collections.abc import Awaitable, Callable

from benchmarks import servers
from benchmarks.load import Plan, flat_out, paced, percentile_ms, spadille_side, together
from benchmarks.tables import Json, SpadilleTable, enrol
from spadille.rules import parse_time

PROBES_PER_SECOND = 10
PAIRS = 16


class Probes:
    """Games of two, each of which gives one delay as a client sees it."""

    def __init__(self, service: servers.Service, players: list[tuple[str, str]]) -> None:
        self._service = service
        self._pairs = itertools.cycle(zip(players[::2], players[1::2], strict=True))

    async def payout(self) -> float:
        """From sending the last draw to hearing `payout_completed`, which is written after the wallet's credit."""
        table = SpadilleTable(self._service, next(self._pairs))
        await table.seat_everyone()
        started = time.perf_counter()
        await table.move(count=table.game["cards_left"])
        await table.next_event("payout_completed")
        table.close()
        return time.perf_counter() - started

    async def deadline(self) -> float:
        """From a turn's deadline to hearing the draw that the table makes for the player."""
        table = SpadilleTable(self._service, next(self._pairs), turn_seconds=1)
        await table.seat_everyone()
        await table.next_event("cards_drawn")
        late = time.time() - parse_time(table.game["deadline"]) / 1000
        # Or its clock would go on playing. If the draw was the Ace, the game is over and this is refused.
        await table.http.send("POST", f"/v1/games/{table.game['id']}/cancel", self._service.admin_key)
        table.close()
        return late


async def _sample(name: str, probe: Callable[[], Awaitable[float]], seconds: float) -> Json:
    """Probes start at random moments, so that they neither wait for each other nor keep step with a poll."""

    async def one() -> float:
        await asyncio.sleep(random.uniform(0, seconds))
        return await probe()

    delays = await together(one() for _ in range(max(1, round(seconds * PROBES_PER_SECOND))))
    return {f"{name}_p{percent}_ms": percentile_ms(delays, percent) for percent in (50, 99)}


async def delays(plan: Plan) -> Json:
    seconds = plan.rounds * plan.seconds
    with servers.spadille(plan.folder / "spadille") as service:
        probes = Probes(service, await enrol(service, "probe", 2 * PAIRS))
        cpu = service.cpu_seconds()
        await asyncio.sleep(plan.seconds)
        figures = {"idle_cpu_percent": 100 * (service.cpu_seconds() - cpu).total() / plan.seconds}
        figures |= await _sample("payout_idle", probes.payout, seconds)
        figures |= await _sample("deadline_idle", probes.deadline, seconds)

        side = await spadille_side(service)
        await flat_out(side, plan.seconds)
        full = await flat_out(side, plan.seconds)
        half, payouts, deadlines = await together(
            [
                paced(side, seconds, full["moves_per_second"] / 2),
                _sample("payout_half_load", probes.payout, seconds),
                _sample("deadline_half_load", probes.deadline, seconds),
            ]
        )
        side.close()
    rates = {
        "full_load_moves_per_second": full["moves_per_second"],
        "half_load_moves_per_second": half["moves_per_second"],
    }
    return {"figures": figures | payouts | deadlines | rates}
