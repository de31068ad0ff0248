import pytest

from spadille.rules import VARIANT_NAMES, verify_proof
from tests.harness.deployment import FUNDS


@pytest.mark.parametrize("variant", VARIANT_NAMES)
def test_every_game_is_played_paid_and_proved(api, variant):
    table = api.started(4, variant=variant, options={"rake_bps": 250})

    game = table.play_out()

    gains = {player.id: player.balance() - FUNDS for player in table.players}
    assert gains == {result["player"]: result["won"] - result["staked"] for result in game["results"]}
    assert sum(gains.values()) == -table.events(kind="game_finished")[0]["data"]["rake"]
    assert list(verify_proof(table.players[0].get(f"{table.path}/proof")).winners) == game["winners"]
