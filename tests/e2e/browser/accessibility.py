"""WCAG 2.2 AA as far as axe-core can judge it, legible print, and no scrolling sideways."""

import os
import shutil
import subprocess
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from tests.e2e.browser.driving import PHONE

WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
SMALL_PRINT = """() => [...document.querySelectorAll("body *:not(svg *)")]
    .filter(each => [...each.childNodes].some(node => node.data?.trim()) && each.checkVisibility())
    .filter(each => parseFloat(getComputedStyle(each).fontSize) < 12)
    .map(each => each.outerHTML)"""


@cache
def axe_source():
    if not shutil.which("npm"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("axe-core needs npm")
    with TemporaryDirectory() as folder:
        shutil.copytree(Path(__file__).with_name("axe"), folder, dirs_exist_ok=True)
        subprocess.run(
            ["npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline"], cwd=folder, check=True
        )
        return Path(folder, "node_modules/axe-core/axe.min.js").read_text()


def audit(page, screens=(PHONE,)):
    if not page.evaluate("'axe' in window"):
        page.evaluate(axe_source())
    for screen in screens:
        page.set_viewport_size(screen)
        found = page.evaluate(
            "tags => axe.run({runOnly: tags, resultTypes: ['violations']}).then(r => r.violations)", WCAG
        )
        assert [(rule["id"], node["html"], node["failureSummary"]) for rule in found for node in rule["nodes"]] == []
        assert page.evaluate(SMALL_PRINT) == []
        assert page.evaluate("document.documentElement.scrollWidth") == screen["width"]
