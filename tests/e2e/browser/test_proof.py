"""The browser's own check of a finished game."""

import copy
import hashlib
import hmac
import json
from pathlib import Path

from playwright.sync_api import expect

from spadille.rules import verify_proof
from tests.e2e.browser.driving import WatchedTable, button, check_proof, expect_proved

VECTORS = json.loads((Path(__file__).parents[2] / "unit/rules/vectors/chance.json").read_text())


def test_the_pages_hashes_and_chance_agree_with_the_reference(site):
    page = site.open("/healthz")
    texts = ["x" * length for length in range(200)]
    hashes = page.evaluate(
        """async texts => {
            const {sha256, hmac, toHex} = await import("/web/client/sha256.js");
            const bytes = text => new TextEncoder().encode(text);
            return texts.map(text => [toHex(sha256(bytes(text))), toHex(hmac(bytes(text), text))]);
        }""",
        texts,
    )
    assert hashes == [
        [hashlib.sha256(t).hexdigest(), hmac.digest(t, t, "sha256").hex()] for t in map(str.encode, texts)
    ]

    worked = page.evaluate(
        """async vectors => {
            const {Chance, PACK, JOKERS} = await import("/web/client/chance.js");
            return vectors.map(v => {
                const chance = Chance.ofGame(v);
                const shuffle = () => chance.shuffle([...PACK, ...JOKERS.slice(0, v.jokers)], v.passes).join(" ");
                const dealer = chance.dealer(v.client_seeds.length);
                return [dealer, v.shuffles.map(shuffle), v.rolls.map(() => chance.roll())];
            });
        }""",
        VECTORS,
    )
    assert worked == [[vector["dealer"], vector["shuffles"], vector["rolls"]] for vector in VECTORS]


def first(proof, kind):
    return next(event for event in proof["events"] if event["type"] == kind)


def test_each_kind_of_tampering_is_named(site):
    players = site.players(2)
    table = site.table(players, {"dealer": None}, variant="assassin_ace")
    table.move(table.on_turn, "cut", position=9)
    table.play_until()
    sound = site.platform.get(f"{table.path}/proof")
    page = site.open("/healthz")

    def flaw(proof, **known):
        known = {"gameId": table.id, "commitment": table.latest["commitment"], **known}
        return check_proof(page, proof, known).get("flaw")

    def changed(kind, field, change):
        proof = copy.deepcopy(sound)
        data = first(proof, kind)["data"]
        data[field] = change(data[field])
        return proof

    def other_player(player):
        return next(each.id for each in players if each.id != player)

    assert flaw(sound, seen=sound["events"]) is None
    assert "commitment" in flaw({**sound, "server_seed": "00" * 32})
    assert "another game" in flaw({**sound, "game_id": "other"})
    assert "seeds were changed" in flaw({**sound, "client_seeds": ["chosen", ""]})
    assert "this browser sent" in flaw(sound, clientSeed="mine")
    assert "incomplete" in flaw({**sound, "events": None})
    assert "(game started)" in flaw(changed("game_started", "dealer", other_player))
    assert "(deck shuffled)" in flaw(changed("deck_shuffled", "order", lambda order: order[::-1]))
    assert "(die rolled)" in flaw(changed("die_rolled", "value", lambda value: value % 6 + 1))
    assert "(cards drawn)" in flaw(changed("deck_cut", "position", lambda position: position + 1))
    assert "(cards drawn)" in flaw(changed("cards_drawn", "cards", lambda cards: ["X1", *cards[1:]]))
    retold = changed("game_finished", "winners", lambda winners: [other_player(winners[0])])
    assert "this page saw" in flaw(retold, seen=sound["events"])


def test_the_page_says_when_a_proof_fails_and_saves_one_that_verifies(site):
    players = site.players(2)
    table = site.table(players)
    page = table.page(players[0], accept_downloads=True)

    def stack_the_deck(route):
        proof = route.fetch().json()
        first(proof, "deck_shuffled")["data"]["order"].reverse()
        route.fulfill(json=proof)

    page.route("**/proof", stack_the_deck, times=1)
    table.knock_out()
    expect(page.locator(".verdict")).to_have_text(
        "The check fails. Event 5 (deck shuffled) does not follow from the seeds."
    )

    page.add_init_script("delete Crypto.prototype.subtle; delete Crypto.prototype.randomUUID")
    page.reload()
    expect_proved(page)
    page.get_by_text("Show the workings").click()
    with page.expect_download() as download:
        button(page, "Save the proof").click()
    assert verify_proof(json.loads(download.value.path().read_text())).id == table.id


def test_the_verdict_says_what_the_last_seat_means_and_the_seed_outlives_the_tab(site):
    ann, bob = site.players(2)
    table = WatchedTable(site, site.platform.post("/v1/games", {"max_players": 2})).seat(bob)
    first_tab = table.page(ann, accept_downloads=False)
    table.after(button(first_tab, "Sit down").click)
    expect(first_tab.locator(".seat.waited")).to_have_count(1)
    table.players.append(ann)
    page = first_tab.context.new_page()
    first_tab.close()
    table.knock_out()

    def verdict(table, player):
        page.goto(f"{site.url}/#token={player.token}&game={table.id}")
        table.shown_on(page)
        return expect(page.locator(".proof"))

    verdict(table, ann).to_contain_text("Your random number went in last")
    expect(page.locator(".verdict")).to_have_text("✓ The deal checks out")
    verdict(table, bob).to_contain_text(f"unless {ann.name} was working with the house")

    unseeded = site.table([ann, bob])
    unseeded.knock_out()
    verdict(unseeded, ann).to_contain_text(f"{bob.name} sat down last and added no random number")

    with_a_bot = site.table_with_bots(ann, 1)
    with_a_bot.knock_out()
    verdict(with_a_bot, ann).to_contain_text("A bot sat down last")
    expect(page.locator(".verdict")).to_contain_text("rests on trust in the house")
