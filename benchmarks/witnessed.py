"""What a witness costs. It runs on the same machine, and syncs to the same disk."""

import asyncio

from benchmarks import servers
from benchmarks.load import Plan, in_turn, percentile_ms, spadille_side
from benchmarks.ratios import compared
from benchmarks.tables import SEATS, Json, SpadilleTable, enrol

IDLE_DRAWS_PER_SECOND = 20


async def witnessed(plan: Plan) -> Json:
    with (
        servers.spadille(plan.folder / "plain") as plain,
        servers.spadille(plan.folder / "witnessed", flags=["--witness"]) as witnessing,
    ):
        plain_ms, witnessed_ms = await _idle_draw_ms([plain, witnessing], plan.rounds * plan.seconds)
        sides = {"plain_tables": await spadille_side(plain), "witnessed_tables": await spadille_side(witnessing)}
        results = await in_turn(sides, plan.rounds, plan.seconds)
    figures = {"plain_idle_draw_ms": plain_ms, "witness_added_ms": witnessed_ms - plain_ms}
    return compared(results, witnessed=("witnessed_tables", "plain_tables")) | {"figures": figures}


async def _idle_draw_ms(services: list[servers.Service], seconds: float) -> list[float]:
    """Each one's median. They take turns, with a pause before every draw."""
    waits: dict[SpadilleTable, list[float]] = {
        SpadilleTable(service, await enrol(service, "idle", SEATS)): [] for service in services
    }
    for _ in range(max(1, round(seconds * IDLE_DRAWS_PER_SECOND / len(services)))):
        for table, own in waits.items():
            await table.seat_everyone()
            await asyncio.sleep(1 / IDLE_DRAWS_PER_SECOND)
            own.append(await table.move())
    for table in waits:
        table.close()
    return [percentile_ms(own, 50) for own in waits.values()]
