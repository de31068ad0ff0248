from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from events.audit.reconciliation import reconcile
from service.cli import data_dir_option
from service.hosting.admin_access import opened_house
from service.terminal import json_option, number_of, plain_errors, say, say_json, shown_progress


@click.command("reconcile")
@data_dir_option
@json_option
def command(data_dir: Path | None, as_json: bool) -> None:
    """Match every stake and payout between the logs and the ledger.

    The service may be running. Exits 0 if the books balance, and otherwise 1.
    """
    with plain_errors(), opened_house(data_dir) as house, shown_progress() as progress:
        report = reconcile(house, progress)
    if as_json:
        say_json(report)
    else:
        for line in _lines(report):
            say(line)
    raise SystemExit(0 if report["balanced"] else 1)


def _lines(report: dict[str, Any]) -> Iterator[str]:
    checked = report["checked"]
    read = ", ".join(number_of(checked[f"{thing}s"], thing) for thing in ("game", "wallet", "transaction"))
    yield f"{'Balanced' if report['balanced'] else 'NOT BALANCED'}: {read}."
    for name, where in (("totals", ""), ("outside_totals", " in the platform's wallet")):
        for currency, sums in report[name].items():
            parts = ", ".join(f"{part} {amount}" for part, amount in sums.items() if amount)
            yield f"  {currency}{where}: {parts or 'nothing'}"
    if outside := checked["outside_games"]:
        yield f"Games in the platform's wallet: {outside:,}. Only their logs' own sums were checked."
    if checked["imported_games"] or checked["archived_games"]:
        yield f"Games imported for audit: {checked['imported_games']:,}. Archived: {checked['archived_games']:,}."
    for name, count in (("discrepancies", report["discrepancy_count"]), ("unconfirmed", report["unconfirmed_count"])):
        if count:
            yield f"{name.title()}: {count:,}" + (
                f", the first {len(report[name])}" if count > len(report[name]) else ""
            )
        for found in report[name]:
            yield f"  {found['kind']}: {found['detail']}"
            facts = {part: value for part, value in found.items() if part not in ("kind", "detail") and value}
            yield "    " + ", ".join(f"{part} {value}" for part, value in facts.items())
