"""A player whose friend reads the store, against one who has no such friend."""

from tests.harness.deployment import open_container, settings_for
from tests.harness.playing import Game, funded

GAMES = 60
# Each has two of the deck's four quarters, so that fair cards give each half of the games.
QUARTER = 13


def games_won_by_the_cheat(container):
    cheat, honest = funded(container), funded(container, "Bo")
    won = 0
    for _ in range(GAMES):
        game = Game(container, [cheat, honest], options={"dealer": 1})
        while not (stored := game.state).over:
            [player] = stored.waiting_for
            # The cut that leaves the Ace just below the cheat's own cards.
            if player == cheat and (position := (stored.deck.index("AS") - QUARTER) % len(stored.deck)):
                game.do(cheat, "cut", position=position)
            container.witnessing.see_through(game.do(player, "draw", count=QUARTER))
        won += cheat in stored.winners
    return won


def test_the_cheat_wins_every_game_at_a_plain_table(container):
    assert games_won_by_the_cheat(container) == GAMES


def test_the_cheat_wins_only_its_share_at_a_witnessed_one(redis_server, proxy):
    container = open_container(settings_for(redis_server.url, WITNESSES=proxy.witness.entry))

    # A real witness cannot be seeded. Fair games fall outside this range three times in a million.
    assert 13 <= games_won_by_the_cheat(container) <= 47
