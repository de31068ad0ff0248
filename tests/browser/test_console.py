"""The admin's console."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import button, cards_on_felt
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
    expect(page.get_by_role("heading")).to_have_text("Games")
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
        expect(page.locator("tbody tr")).to_have_count(1)
        expect(page.locator("tbody tr")).to_contain_text(f"{MARKUP} and Bob")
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


def test_a_debt_is_retried_or_marked_as_paid(site):
    table = site.table(site.players(2))
    table.knock_out()
    page = console(site, "page=debts")
    debt = page.locator("tbody tr", has_text=table.id)
    expect(debt).to_contain_text("200 chips")

    button(debt, "Retry").click()
    expect(debt).to_contain_text("retry by")
    page.once("dialog", lambda dialog: dialog.accept())
    button(debt, "Mark as paid").click()

    expect(debt).to_have_count(0)
    assert [payout["resolved"] for payout in table.data_of("payout_completed")] == [True]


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

    store = service.house().store
    first_ante, _ = store.call("XRANGE", store.keys.log(table.id), "-", "+")[1]
    store.call("XDEL", store.keys.log(table.id), first_ante)

    button(page, "Run again").click()
    expect(page.locator(".verdict")).to_contain_text("Not balanced")
    page.get_by_label("Discrepancies").get_by_role("link", name=table.id).first.click()
    button(page, "Verify").click()
    expect(page.locator(".verdict")).to_contain_text("Unsound at event 2")
