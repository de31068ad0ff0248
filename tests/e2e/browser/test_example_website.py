"""`examples/platform/run --website`."""

import sqlite3
from contextlib import closing

from playwright.sync_api import expect

from tests.e2e.browser.driving import PHONE, button, heading
from tests.e2e.platform.test_example import RUN, with_this_python
from tests.harness.processes import Process


def set_daily_limit(folder, limit):
    with closing(sqlite3.connect(next(folder.glob("platform-*/books.sqlite")))) as books, books:
        books.execute("UPDATE users SET daily_limit = ? WHERE name = 'Ann'", (limit,))


def test_its_visitor_is_told_of_the_daily_limit_and_plays_in_its_colours(browser_site, tmp_path):
    with Process([RUN, "--website", 0], tmp_path / "log", with_this_python() | {"TMPDIR": str(tmp_path)}) as example:
        page = browser_site.open(example.wait_for(r"is at (\S+) until")[1], viewport=PHONE)
        frame = page.frame_locator("iframe")
        expect(frame.locator(".felt")).to_have_css("background-color", "rgb(35, 64, 142)")

        set_daily_limit(tmp_path, 499)
        button(frame, "Sit down").click()
        expect(frame.get_by_text("over your daily limit")).to_be_visible()
        set_daily_limit(tmp_path, 500)
        button(frame, "Sit down").click()

        expect(page.locator("#balance")).to_have_text("$95.00")
        expect(heading(frame)).to_have_text("Your turn")
        expect(frame.get_by_label("Cards to draw")).to_have_attribute("max", "3")
        assert browser_site.tidy() == []
        assert example.stop() == 0
