from pathlib import Path

import click

from events.admin.transfer.documents import BadFile
from events.admin.transfer.game_files import Verified, verify_file
from service.cli.terminal import EXISTING_FILE, json_option, number_of, plain_errors, say, say_json, shown_progress


@click.command("verify")
@click.argument("file", type=EXISTING_FILE)
@json_option
def command(file: Path, as_json: bool) -> None:
    """Check a proof or an export offline, by playing each game again from its seed.

    Exits 0 if all is sound, and otherwise 1, naming the first bad event.
    """
    with plain_errors(file):
        try:
            with shown_progress() as progress:
                found = verify_file(file, progress)
        except BadFile as fault:
            _report_fault(fault, as_json)
            raise SystemExit(1) from None
    _report_sound(found, as_json)


def _report_fault(fault: BadFile, as_json: bool) -> None:
    if as_json:
        say_json({"sound": False, **vars(fault)})
    else:
        say(f"Not sound: {fault}.")


def _report_sound(found: Verified, as_json: bool) -> None:
    if as_json:
        say_json({"sound": True, "holds": found.holds, "games": found.games, "events": found.events})
        return
    say(f"Sound: {number_of(found.games, 'game')}, {number_of(found.events, 'event')}, all as the rules give them.")
    if found.holds == "proof" and found.games == 1 and (game := found.last):
        say(f"Game {game.id} was {'won by ' + ', '.join(game.winners) if game.winners else game.status}.")
        say(f"Its commitment is {game.commitment}. Compare that with the one that the table showed before play.")
