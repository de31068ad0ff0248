"""/docs as a newcomer tries it."""

from tests.e2e.browser.driving import button


def test_the_example_of_a_draw_is_sent_as_it_stands_and_accepted(site):
    table = site.table(site.players(2))
    page = site.open("/docs#/Moves/draw")
    operation = page.locator("#operations-Moves-draw")
    button(operation, "authorization").click()
    page.locator(".modal-ux input").first.fill(table.on_turn.token)
    page.keyboard.press("Enter")
    button(page.locator(".modal-ux"), "Close").first.click()
    button(operation, "Try it out").click()
    operation.get_by_placeholder("game_id").fill(table.id)

    with page.expect_response(f"{site.url}{table.path}/draw") as sent:
        button(operation, "Execute").click()

    assert (sent.value.status, sent.value.request.post_data_json) == (200, {"count": 3})
