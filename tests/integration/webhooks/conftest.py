import pytest

from tests.harness.receiver import Receiver


@pytest.fixture
def receive():
    """`receive(500)` starts a receiver."""
    started = []

    def start(status=204):
        started.append(Receiver(status))
        return started[-1]

    yield start
    for receiver in started:
        receiver.close()
