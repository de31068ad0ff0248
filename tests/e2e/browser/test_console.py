"""The admin's console."""

import json

import pytest
from playwright.sync_api import expect

from spadille.rules import verify_proof
from tests.e2e.browser.driving import PHONE, button, cards_on_felt
from tests.harness.deployment import ADMIN_KEY, PLATFORM_KEY, Deployment

MARKUP = "<img src=x><b>Eve"


@pytest.fixture(scope="module")
def service(tmp_path_factory, redis_server):
    """With no worker, debts wait to be seen. It is this module's own, as the tests damage its store."""
    deployment = Deployment(tmp_path_factory.mktemp("console"), redis_server.url, workers=0)
    yield deployment
    deployment.close()


def sign_in(page, key):
    page.get_by_label("Admin key").fill(key)
    page.keyboard.press("Enter")


def console(site, place=""):
    page = site.loaded_page()
    page.goto(f"{site.url}/admin#{place}")
    if not page.evaluate("sessionStorage.getItem('spadille.admin-key')"):
        sign_in(page, ADMIN_KEY)
    return page


def find(page, text):
    page.get_by_label("Game id, player id or external id").fill(text)
    page.keyboard.press("Enter")


def test_only_an_admin_key_signs_in_and_signing_out_forgets_it(site):
    page = site.open("/admin")
    sign_in(page, PLATFORM_KEY)
    expect(page.get_by_role("alert")).to_contain_text("not an admin key")
    sign_in(page, ADMIN_KEY)
    expect(page.get_by_role("heading", level=1)).to_have_text("Games")
    assert ADMIN_KEY not in page.url + page.evaluate("JSON.stringify(localStorage)")

    button(page, "Sign out").click()

    expect(page.get_by_label("Admin key")).to_be_visible()
    assert page.evaluate("sessionStorage.length") == 0


def test_a_game_is_found_by_its_id_or_by_either_id_of_a_player(site):
    eve, bob = site.player(MARKUP), site.player("Bob")
    table = site.table([eve, bob])
    site.table(site.players(2))
    page = console(site)

    for text in (eve.external_id, bob.id):
        find(page, text)
        expect(page.locator(".found")).to_contain_text(text)
        expect(page.get_by_label("Their games").locator("tbody tr")).to_have_count(1)
        expect(page.get_by_label("Their games")).to_contain_text(f"{MARKUP} and Bob")
        expect(page.get_by_label("Their movements").locator("tbody tr")).to_contain_text(["-100 chips", "+1,000 chips"])
    find(page, "nobody/at all")
    expect(page.get_by_text("No game or player has the id")).to_be_visible()
    find(page, f" {table.id} ")
    expect(page.get_by_label("Players")).to_contain_text(eve.external_id)
    expect(page.locator("main img")).to_have_count(0)


def test_the_timeline_draws_the_table_and_the_money_at_each_step(site):
    ann, bob, cy = players = site.players(3)
    table = site.table(players)
    table.play_until()
    draws = table.events(kind="cards_drawn")
    page = console(site, f"game={table.id}")
    expect(page.locator(".seat.winner")).to_have_count(1)
    stake = table.data_of("ante_paid")[0]
    expect(page.get_by_label("Money").locator("tbody tr").first).to_contain_text(stake["transaction_id"])

    for draw in (draws[-1], draws[0]):
        page.get_by_label("Timeline").fill(str(draw["version"]))
        then = site.platform.get(table.path, version=draw["version"])
        expect(page.locator(".left b")).to_have_text(str(then["cards_left"]))
        expect(page.locator(".seat.out")).to_have_count(sum(seat["status"] == "out" for seat in then["players"]))
        expect(page.locator(".seat.winner")).to_have_count(0)
        assert cards_on_felt(page) == draw["data"]["cards"]

    page.get_by_label("Events").get_by_text(f"{bob.name} sits down").click()
    expect(page.locator(".pot")).to_contain_text("200 chips")
    expect(page.get_by_label("Money").locator("tbody tr:not(.later)")).to_contain_text([ann.name, bob.name])
    expect(page.get_by_label("Money").locator("tbody tr.later").first).to_contain_text(cy.name)
    button(page, "Back").click()
    page.reload()
    expect(page.locator(".pot")).to_contain_text("100 chips")


def test_a_live_game_keeps_its_secrets_until_it_is_cancelled(site):
    table = site.table(site.players(4), variant="murder")
    page = console(site, f"game={table.id}&at={table.events(kind='deck_shuffled')[0]['version']}")
    expect(page.locator(".detail pre")).to_have_text("size: 52\npasses: 7")

    page.once("dialog", lambda dialog: dialog.accept())
    button(page, "Cancel and refund").click()

    expect(page.locator(".detail pre")).to_contain_text("order: [")
    expect(page.get_by_label("Money").get_by_text("owed: refund")).to_have_count(4)
    by = table.events(site.service.admin, "game_cancelled")[0]["data"]["by"]
    expect(page.get_by_text(f"Cancelled by the admin key {by}")).to_be_visible()
    with page.expect_download() as download:
        button(page, "Save the proof").click()
    assert verify_proof(json.loads(download.value.path().read_text())).id == table.id


def test_a_debt_is_retried_or_marked_as_paid(site):
    table, other = site.table(site.players(2)), site.table(site.players(2))
    for each in (table, other):
        each.knock_out()
    page = console(site, "page=debts")
    page.set_viewport_size(PHONE)
    remedy = button(page.locator("tbody tr", has_text=table.id), "Mark as paid")
    assert remedy.evaluate("button => button.getBoundingClientRect().right") <= PHONE["width"]
    page.locator("tbody tr", has_text=table.id).get_by_role("link", name=table.latest["winners"][0]).click()
    debt = page.get_by_label("Their debts").locator("tbody tr")
    expect(debt).to_contain_text("200 chips")

    button(debt, "Retry").click()
    expect(debt).to_contain_text("retry by")
    page.once("dialog", lambda dialog: dialog.accept())
    button(debt, "Mark as paid").click()

    expect(debt).to_have_count(0)
    assert [payout["resolved"] for payout in table.data_of("payout_completed")] == [True]
    page.get_by_role("link", name=table.id).first.click()
    by = table.events(site.service.admin, "payout_completed")[0]["data"]["by"]
    expect(page.get_by_label("Money")).to_contain_text(f"marked as paid by {by}")


def test_held_games_are_released_cancelled_or_voided(site, service):
    tables = {remedy: site.table(site.players(2)) for remedy in ("Release", "Cancel and refund", "Void")}
    holds = service.container().holds
    for table in tables.values():
        holds.hold(table.id, "hold")
    page = console(site, "page=holds")

    for remedy, table in tables.items():
        row = page.get_by_label("Held games").locator("tr", has_text=table.id)
        button(row, remedy).click()
        button(page.get_by_role("dialog"), remedy).click()
        expect(row).to_have_count(0)

    expect(page.get_by_role("dialog").locator("tbody tr")).to_contain_text(["100 chips", "100 chips"])
    page.keyboard.press("Escape")
    views = [table.view() for table in tables.values()]
    assert [(view["held"], view["cancel_reason"]) for view in views] == [
        (False, None),
        (False, "admin"),
        (False, "voided"),
    ]


def test_a_discrepancy_shows_its_remedy_and_is_marked_as_handled(site, service):
    player, store = site.player("Ann"), service.container().store
    store.call("HINCRBY", store.keys.of_player(player.id, "balances"), "CHIP", 7)
    (fault,) = service.admin.get("/v1/admin/reconciliation")["discrepancies"]
    page = console(site, "page=reconciliation")
    for words in (fault["kind"].replace("_", " "), fault["remedy"]):
        expect(page.get_by_label("Discrepancies")).to_contain_text(words)

    button(page, "Mark as handled").click()
    page.get_by_label("What is being done").fill("Ticket 12")
    page.keyboard.press("Enter")

    expect(page.get_by_label("Handled", exact=True)).to_contain_text("Ticket 12")
    expect(page.locator(".verdict")).to_contain_text("Balanced")
    store.call("HINCRBY", store.keys.of_player(player.id, "balances"), "CHIP", -7)


def test_verification_and_reconciliation_pass_and_then_name_the_damage(site, service):
    table = site.table(site.players(2))
    page = console(site, f"game={table.id}")
    button(page, "Verify").click()
    expect(page.locator(".verdict")).to_have_text(
        f"Sound: the rules give exactly these {table.latest['version']} events."
    )
    page.get_by_role("link", name="Reconciliation").click()
    expect(page.locator(".verdict")).to_contain_text("Balanced")
    expect(page.get_by_label("The built-in ledger").locator("tr", has_text="difference")).to_contain_text("0 chips")

    store = service.container().store
    first_ante, _ = store.call("XRANGE", store.keys.log(table.id), "-", "+")[1]
    store.call("XDEL", store.keys.log(table.id), first_ante)

    button(page, "Run again").click()
    expect(page.locator(".verdict")).to_contain_text("Not balanced")
    page.get_by_label("Discrepancies").get_by_role("link", name=table.id).first.click()
    button(page, "Verify").click()
    expect(page.locator(".verdict")).to_contain_text("Unsound at event 2")
