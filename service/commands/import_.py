from dataclasses import asdict
from pathlib import Path

import click

from events.transfer.importing import CheckedFile, import_file
from service.cli import data_dir_option
from service.hosting.admin_access import opened_house
from service.terminal import EXISTING_FILE, json_option, number_of, plain_errors, say, say_json, shown_progress


@click.command("import")
@click.argument("file", type=EXISTING_FILE)
@data_dir_option
@json_option
def command(file: Path, data_dir: Path | None, as_json: bool) -> None:
    """Add an export's games for audit, or restore a full backup into an empty store.

    It never overwrites. If it is cut off, run it again.
    """
    with plain_errors(file), shown_progress() as progress:
        checked = CheckedFile(file, progress)
        with opened_house(data_dir, may_create=True) as house:
            done = import_file(house, checked)
    if as_json:
        say_json(asdict(done))
    elif not done.games and not done.keys:
        say("Nothing changed: the store has had all of this file already.")
    else:
        keys = f" and {number_of(done.keys, 'other key')}" if done.keys else ""
        had = f" The store had {done.unchanged:,} already." if done.unchanged else ""
        say(f"Imported {number_of(done.games, 'game')}{keys}.{had}")
