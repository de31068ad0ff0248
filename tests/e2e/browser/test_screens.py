"""Small screens, full tables, and WCAG 2.2 AA as far as axe-core can judge it."""

import itertools
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.e2e.browser.driving import DESKTOP, PHONE, PHONE_ON_ITS_SIDE, WatchedTable, button, expect_proved
from tests.harness.deployment import ADMIN_KEY

SCREENS = (PHONE, PHONE_ON_ITS_SIDE, DESKTOP)
WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
SMALL_PRINT = """() => [...document.querySelectorAll("body *:not(svg *)")]
    .filter(each => [...each.childNodes].some(node => node.data?.trim()) && each.checkVisibility())
    .filter(each => parseFloat(getComputedStyle(each).fontSize) < 12)
    .map(each => each.outerHTML)"""


@pytest.fixture(scope="module")
def axe(tmp_path_factory):
    if not shutil.which("npm"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("axe-core needs npm")
    folder = shutil.copytree(Path(__file__).with_name("axe"), tmp_path_factory.mktemp("axe"), dirs_exist_ok=True)
    subprocess.run(
        ["npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline"], cwd=folder, check=True
    )
    return (folder / "node_modules/axe-core/axe.min.js").read_text()


def audit(page, axe, screens=(PHONE,)):
    if not page.evaluate("'axe' in window"):
        page.evaluate(axe)
    for screen in screens:
        page.set_viewport_size(screen)
        found = page.evaluate(
            "tags => axe.run({runOnly: tags, resultTypes: ['violations']}).then(r => r.violations)", WCAG
        )
        assert [(rule["id"], node["html"], node["failureSummary"]) for rule in found for node in rule["nodes"]] == []
        assert page.evaluate(SMALL_PRINT) == []
        assert page.evaluate("document.documentElement.scrollWidth") == screen["width"]


def test_every_page_of_a_visit_is_accessible(site, axe):
    page = site.open()
    page.get_by_label("Your name").fill("Ann")
    audit(page, axe)
    page.keyboard.press("Enter")
    page.get_by_text("House rules").click()
    audit(page, axe)
    button(page, "How to play").click()
    audit(page, axe)

    ann, bob, _ = players = site.players(3)
    table = WatchedTable(site, site.platform.post("/v1/games", {"max_players": 3, "options": {"dealer": 1}}))
    page.goto(f"{site.url}/#token={players[2].token}&game={table.seat(ann, bob).id}")
    table.shown_on(page)
    audit(page, axe)
    table.seat(players[2]).shown_on(page)
    audit(page, axe, (PHONE, DESKTOP))
    table.knock_out()
    table.shown_on(page)
    audit(page, axe)
    table.knock_out()
    expect_proved(page)
    audit(page, axe, (PHONE, DESKTOP))


def test_the_console_is_accessible(site, axe):
    table = site.table(site.players(2))
    page = site.open("/admin")
    page.get_by_label("Admin key").fill(ADMIN_KEY)
    page.keyboard.press("Enter")
    page.get_by_role("link", name=table.id).wait_for()
    audit(page, axe)
    page.get_by_role("link", name=table.id).click()
    expect(page.locator(".seat")).to_have_count(2)
    audit(page, axe)


def boxes(page, selector):
    return page.locator(selector).evaluate_all("all => all.map(each => each.getBoundingClientRect().toJSON())")


def overlap(a, b):
    return a["left"] < b["right"] and b["left"] < a["right"] and a["top"] < b["bottom"] and b["top"] < a["bottom"]


@pytest.mark.parametrize(("seats", "variant"), [(2, "suicide"), (10, "suicide"), (52, "yonac"), (100, "suicide")])
def test_seats_cards_and_controls_all_fit_with_names_whole(site, seats, variant):
    host = site.player("A name that is much too long for any seat at any table")
    table = site.table_with_bots(host, seats - 1, variant=variant)
    page = table.page(host)

    for screen in SCREENS:
        page.set_viewport_size(screen)
        for part in (".dock", ".seat.own", ".spread"):
            expect(page.locator(part)).to_be_in_viewport(ratio=1)
        assert page.evaluate("document.documentElement.scrollWidth") == screen["width"]
        for parts in (".dock, .seat.own, .spread", ".seat:not(.own)"):
            assert not any(itertools.starmap(overlap, itertools.combinations(boxes(page, parts), 2)))
        cut_short = "names => names.filter(name => name.scrollWidth > name.clientWidth).length"
        assert page.locator(".seat:not(.own) bdi").evaluate_all(cut_short) == 0


def test_a_long_list_of_seats_follows_the_turn_until_it_is_scrolled(site):
    players = site.players(20)
    table = site.table(players, variant="murder")
    page = table.page(players[10], viewport=PHONE)
    seats = page.locator(".seats")
    expect(page.locator(".seat.waited")).to_be_in_viewport()
    seats.hover()
    page.mouse.wheel(0, -1000)
    expect(seats).to_have_js_property("scrollTop", 0)

    table.move(table.on_turn, "draw")

    table.shown_on(page)
    page.evaluate("new Promise(requestAnimationFrame)")
    assert seats.evaluate("list => list.scrollTop") == 0
