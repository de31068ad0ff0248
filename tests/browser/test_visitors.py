"""From the front door to a table, as visitors come."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.driving import DESKTOP, PHONE, WatchedTable, button, draw_everything, expect_proved, game_id

MARKUP = '<img src=x onerror="alert(1)"><b>Eve'


def first_to_play(*pages):
    for page in pages:
        expect(page.locator(".seat.waited")).to_have_count(1)
    return next(page for page in pages if page.get_by_label("Cards to draw").count())


def test_two_guests_share_a_private_table_and_a_rematch(site):
    ann = site.guest("Ann", permissions=["clipboard-read", "clipboard-write"])
    ann.get_by_label("Seats").fill("2")
    ann.get_by_label("Private").check()
    button(ann, "Open and sit down").click()
    button(ann, "Copy invite link").click()
    expect(ann.get_by_role("alert")).to_contain_text("The link is copied.")
    link = ann.evaluate("navigator.clipboard.readText()")

    eve = site.guest(MARKUP, link.partition("&invite=")[0], viewport=PHONE)
    expect(eve.get_by_role("heading")).to_have_text("No such table")
    eve.goto(link)
    button(eve, "Sit down for 100 chips").click()
    loser = first_to_play(ann, eve)
    draw_everything(loser)

    for page in (ann, eve):
        expect(page.locator(".prompt h2")).to_have_text("The game is over" if page is loser else "You win")
        expect(page.locator("#who b")).to_have_text("9,900 chips" if page is loser else "10,100 chips")
        for part in (".seats", ".story", ".results"):
            expect(page.locator(part)).to_contain_text(MARKUP)
        expect(page.locator("main img")).to_have_count(0)
        expect_proved(page)
    seeds = site.platform.get(f"/v1/games/{game_id(ann)}/proof")["client_seeds"]
    assert len({seed for seed in seeds if re.fullmatch("[0-9a-f]{32}", seed)}) == 2

    button(ann, "Rematch").click()
    button(eve, "Go to the rematch").click()
    for page in (ann, eve):
        button(page, "Sit down").click()
    expect(first_to_play(ann, eve).locator(".pot")).to_contain_text("200 chips")


def tab_to(page, target):
    expect(target).to_be_visible()
    for _ in range(60):
        if target.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail("The Tab key never reached it.")


def test_a_whole_game_against_a_bot_needs_only_the_keyboard(site):
    page = site.open()
    expect(page.get_by_label("Your name")).to_be_focused()
    page.keyboard.type("Kay\n")
    tab_to(page, page.get_by_role("radio", name="Suicide"))
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowDown")
    tab_to(page, page.get_by_label("Seats"))
    page.keyboard.type("2\n")
    tab_to(page, button(page, "Add bots"))
    page.keyboard.press("Enter")

    # The bot may go first, and may meet the Ace.
    slider = page.get_by_label("Cards to draw")
    expect(slider.or_(page.locator(".verdict"))).to_be_visible()
    if slider.count():
        expect(slider).to_be_focused()
        page.keyboard.press("End")
        page.keyboard.press("Enter")

    expect(page.locator(".about h1")).to_have_text("Who Dares Wins")
    expect(page.locator(".seats")).to_contain_text("bot")
    expect_proved(page)


def test_a_platforms_player_opens_a_table_with_house_rules_and_others_find_it(site):
    host, other = site.players(2)
    page = site.enter(host.token)
    page.get_by_role("radio", name="Who Dares Wins").check()
    assert host.token not in page.url
    page.get_by_text("House rules").click()
    page.get_by_label("Jokers").fill("3")
    page.get_by_label("Dare cards by players").fill("3:8, 5:6")
    page.get_by_label("Dare refund").select_option("on_survival")
    page.get_by_label("Side bet limit").fill("25")
    button(page, "Open and sit down").click()

    view = host.get(f"/v1/games/{game_id(page)}")
    assert view["max_side_bet"] == 25
    wanted = {"jokers": 3, "dare_cards_by_players": {"3": 8, "5": 6}, "dare_refund": "on_survival"}
    assert wanted.items() <= view["options"].items()
    lobby = site.enter(other.token)
    lobby.get_by_label("Open tables").locator(f"a[href$='{view['id']}']").click()
    expect(lobby.locator(".about")).to_contain_text("Jokers: 3")

    button(page, "Close the table").click()
    expect(lobby.locator(".prompt h2")).to_have_text("Cancelled: all stakes go back")
    expect(page.locator("#who b")).to_have_text("1,000 chips")


def test_dollars_are_read_and_typed_as_dollars(site):
    players = site.players(3)
    for player in players:
        site.platform.post(f"/v1/players/{player.id}/deposits", {"amount": 5000, "currency": "USD"})
    table = site.table(players, currency="USD", ante=250)
    table.knock_out()
    page = table.page(players[0])
    expect(page.locator(".pot")).to_contain_text("$7.50")
    page.get_by_label("Stake").fill("1.15")
    table.after(button(page, "Bet").click)
    assert table.latest["side_bets"]["pool"] == 115


def test_a_refusal_is_shown_in_the_servers_words(site):
    view = site.platform.post("/v1/games", {"ante": 5000})
    player = site.player("Ann")
    page = WatchedTable(site, view).page(player)
    with page.expect_response("**/ante") as answer:
        button(page, "Sit down").click()
    assert answer.value.json()["code"] == "insufficient_funds"
    expect(page.get_by_role("alert")).to_contain_text(answer.value.json()["detail"])


def test_a_bad_token_leads_back_to_the_door(site):
    page = site.enter("not-a-token")
    expect(page.get_by_role("alert")).to_contain_text("no longer valid")
    expect(page.get_by_label("Your name")).to_be_visible()


@pytest.mark.parametrize("seats", [2, 10, 100])
def test_seats_neither_overlap_nor_leave_the_screen(site, seats):
    host = site.player("A name that is much too long for any seat at any table")
    view = host.post(
        "/v1/games", {"max_players": seats, "min_players": seats, "turn_seconds": 600, "options": {"dealer": seats - 1}}
    )
    host.post(f"/v1/games/{view['id']}/ante")
    host.post(f"/v1/games/{view['id']}/bots", {"count": seats - 1})
    page = site.enter(host.token, view["id"])
    page.locator(f".room[data-game='{view['id']}']").wait_for()
    expect(page.locator(".seat")).to_have_count(seats)

    for screen in (PHONE, DESKTOP):
        page.set_viewport_size(screen)
        expect(button(page, "Draw 1 card")).to_be_in_viewport(ratio=1)
        expect(page.locator(".seat.waited")).to_be_in_viewport()
        assert page.evaluate("document.documentElement.scrollWidth") == screen["width"]
        boxes = page.locator(".seat").evaluate_all("seats => seats.map(seat => seat.getBoundingClientRect().toJSON())")
        for index, a in enumerate(boxes):
            assert 0 <= a["left"] < a["right"] <= screen["width"]
            for b in boxes[:index]:
                assert (
                    a["left"] >= b["right"]
                    or b["left"] >= a["right"]
                    or a["top"] >= b["bottom"]
                    or b["top"] >= a["bottom"]
                )
