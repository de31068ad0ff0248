import os
import re
import shlex
import subprocess
from pathlib import Path

from events.audit.kinds import KINDS
from tests.admin.playing import Game, duel, funded, run
from tests.harness.deployment import ADMIN_KEY, open_house
from tests.harness.processes import ROOT

RUNBOOK = (ROOT / "docs" / "runbook.md").read_text()


def blocks(language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", RUNBOOK, re.DOTALL))


def type_in(house, function, line):
    """What it prints. `spadille` runs in this process, which saves starting Python for each line."""
    if line.startswith("admin "):
        return subprocess.run(["sh", "-euc", f"{function}\n{line}"], capture_output=True, text=True, check=True).stdout
    words = shlex.split(os.path.expandvars(line))
    start = words.index("spadille")
    result = run(house, *words[start + 1 :], **dict(word.split("=", 1) for word in words[:start]))
    assert result.exit_code == 0, f"{line}\n{result.output}"
    return result.stdout


def test_every_command_in_the_runbook_works_in_its_order(deploy, own_redis, tmp_path, monkeypatch):
    service = deploy(workers=0)
    house = service.house()
    game, live = duel(house), Game(house, [funded(house), funded(house)])
    variables = {"URL": service.url, "ADMIN_KEY": ADMIN_KEY, "NEW_REDIS_URL": own_redis.url, "NO_PROXY": "*"}
    variables |= {"GAME": game.id, "LIVE_GAME": live.id, "PLAYER": game.players[0], "DEBT": game.debt.id, "AGE": "0s"}
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(tmp_path)
    function, *lines = blocks("sh").splitlines()

    printed = "".join(type_in(house, function, line) for line in lines)

    assert '"status":"resolved"' in printed
    assert printed.count("Balanced: 2 games") == 3
    assert (house.games.find(game.id), live.state.status) == (None, "cancelled")
    assert open_house(service.settings | {"REDIS_URL": own_redis.url}).games.load(game.id).state.settled
    example = {}
    exec(blocks("python"), example)
    assert example["check"] in Path("games.jsonl").read_text().splitlines()[-1]


def test_the_runbook_has_every_kind_of_discrepancy():
    assert [kind for kind in KINDS if f"`{kind}`" not in RUNBOOK] == []
