"""What is read from the declarations: the stored form above all, which must be the first release's."""

import gzip
import json
import subprocess
import sys
from pathlib import Path

import pytest

from events import codec
from spadille import rules
from spadille.rules.declaring import EventData
from spadille.rules.events import DeckCut
from spadille.rules.fairness import verify
from tests.rules.table import playing

ROOT = Path(__file__).parents[2]


def recorded_appends():
    """Each game's appends, as (last version, stored text)."""
    logs = {}
    for line in gzip.decompress((ROOT / "tests/recorded/format-1/store.jsonl.gz").read_bytes()).splitlines():
        command, name, *words = json.loads(line)
        if command == "XADD" and (stored := next((word for word in words[2::2] if word.startswith("[1")), None)):
            if name in logs or '["game_created"' in stored:
                logs.setdefault(name, []).append((int(words[0].partition("-")[0]), stored))
    return logs.values()


def test_deciding_the_recorded_games_again_stores_the_same_bytes():
    kinds = set()
    for appends in recorded_appends():
        state = None
        for version, stored in appends:
            recorded, again = codec.decode(version, stored), []
            while len(again) < len(recorded):
                events = verify.decide_again(state, recorded[len(again)])
                state, again = rules.fold(state, events), again + events
            assert codec.encode(again).decode() == stored
            kinds |= {event.type for event in again}
    assert len(kinds) > 30


def test_the_compact_events_keep_their_columns():
    assert codec.COLUMNS == {
        "cards_drawn": ("player", "count", "cards"),
        "deck_cut": ("player", "position"),
        "die_rolled": ("player", "value"),
        "turn_started": ("number", "phase", "waiting_for", "deadline"),
    }


def test_a_field_with_no_audience_is_refused():
    with pytest.raises(TypeError, match=r"Peeked\.card has no audience"):

        class Peeked(EventData, name="peeked"):
            card: str


def test_an_event_is_read_as_its_type():
    (event,) = playing().do("a", "cut", position=3)
    assert rules.typed(event) == DeckCut("a", 3) != DeckCut("a", 4)


def test_mypy_catches_a_misspelt_field():
    program = """
from spadille.rules.commands import Cut
from spadille.rules.events import DeckCut
DeckCut("a", Cut(position=3, turn=1).position).player
DeckCut("a", 3).postion
DeckCut(player="a", postion=3)
Cut(3).postion
DeckCut("a", "3")
"""
    command = [sys.executable, "-m", "mypy", "--config-file=", "--explicit-package-bases", "--cache-dir=/dev/null"]
    checked = subprocess.run([*command, "-c", program], cwd=ROOT, capture_output=True, text=True)
    errors = [line.split(":")[1] for line in checked.stdout.splitlines() if "error:" in line]
    assert errors == ["5", "6", "7", "8"], checked.stdout
