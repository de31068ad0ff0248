"""The frontend guide's example, and the API's reference page."""

import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import expect

ROOT = Path(__file__).parents[3]
GUIDE = (ROOT / "docs/frontend.md").read_text()


def blocks(language):
    return "\n".join(re.findall(f"```{language}\n(.*?)```", GUIDE, re.DOTALL))


def test_the_guides_page_plays_a_game_from_another_origin(site, tmp_path):
    (tmp_path / "index.html").write_text(blocks("html"))
    (tmp_path / "table.js").write_text(blocks("js").replace("http://127.0.0.1:8000", site.url))
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        page = site.open(f"http://127.0.0.1:{server.server_port}/")
        whole_deck = page.get_by_role("button").last
        # The bot may go first, and may meet the Ace.
        expect(whole_deck.or_(page.get_by_text("Winner"))).to_be_visible()
        server.shutdown()

    if whole_deck.count():
        whole_deck.click()
    expect(page.locator("#status")).to_have_text(re.compile("^Winner: (Ann|Deuce)$"))
    expect(page.locator("#story")).to_contain_text(re.compile(r"cards_drawn \S*AS.*game_finished"))


def test_every_module_that_the_guide_names_exists():
    rows = re.findall(r"^\| `(\w+)/(.*?) \|", GUIDE, re.MULTILINE)
    named = [ROOT / "service/web" / folder / name for folder, names in rows for name in re.findall(r"\w+\.js", names)]
    assert named
    assert [path for path in named if not path.exists()] == []


def test_the_reference_renders_with_no_outside_request(site):
    page, asked = site.new_page(), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{site.url}/docs")
    expect(page.locator("[data-path='/v1/variants']")).to_be_visible()
    assert f"{site.url}/openapi.yaml" in asked
    assert [url for url in asked if not url.startswith((f"{site.url}/", "data:"))] == []
