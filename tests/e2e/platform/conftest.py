import pytest

from tests.harness.deployment import FUNDS


@pytest.fixture
def user(service, wallet):
    def new(funds=FUNDS):
        player = service.player(funds=0)
        wallet.balances[player.external_id] = funds
        return player

    return new
