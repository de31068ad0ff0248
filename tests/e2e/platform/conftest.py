import pytest

from tests.harness.deployment import FUNDS
from tests.harness.wallets import Wallet, serving


@pytest.fixture(scope="module")
def shared_wallet():
    with serving(Wallet()) as wallet:
        yield wallet


@pytest.fixture
def wallet(shared_wallet):
    yield shared_wallet
    shared_wallet.mend()


@pytest.fixture
def user(service, wallet):
    def new(funds=FUNDS):
        player = service.player(funds=0)
        wallet.balances[player.external_id] = funds
        return player

    return new
