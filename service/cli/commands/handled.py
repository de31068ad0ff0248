from pathlib import Path

import click

from events.admin.audit.marks import MAX_NOTE_CHARACTERS, mark_handled, require_id
from events.store.trail import COMMAND_LINE
from service.cli.options import data_dir_option
from service.cli.terminal import json_option, plain_errors, say, say_json
from service.hosting.admin_access import opened_container


def _note(context: click.Context, option: click.Parameter, text: str) -> str:
    if not (text.strip() and text.isprintable() and len(text) <= MAX_NOTE_CHARACTERS):
        raise click.BadParameter(f"Give one line of 1 to {MAX_NOTE_CHARACTERS} characters.")
    return text


@click.command("handled")
@click.argument("ids", nargs=-1, required=True, metavar="ID...")
@click.option("--note", required=True, callback=_note, help="What was done about it, or will be, and by whom.")
@data_dir_option
@json_option
def command(ids: tuple[str, ...], note: str, data_dir: Path | None, as_json: bool) -> None:
    """Mark discrepancies as handled, by the ids that `spadille reconcile` gives.

    They then unbalance nothing, and are still listed. No money moves: mark first, and pay once this has succeeded.
    """
    marks = {}
    with plain_errors(), opened_container(data_dir) as container:
        for each in list(map(require_id, ids)):
            marks[each] = mark_handled(container, each, COMMAND_LINE, note).shown()
            if not as_json:
                say(f"Marked {each} as handled.")
    if as_json:
        say_json(marks)
