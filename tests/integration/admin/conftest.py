from types import SimpleNamespace

import pytest

from tests.harness.deployment import open_container, settings_for
from tests.harness.playing import fill, ran


@pytest.fixture(scope="session")
def stocked(redis_server, tmp_path_factory):
    """A store with games of every kind, and both its exports. Shared: do not change it."""
    container, folder = open_container(settings_for(redis_server.url)), tmp_path_factory.mktemp("exports")
    settled, unsettled = fill(container)
    ran(container, "export", "--output", folder / "games.jsonl")
    ran(container, "export", "--all", "--output", folder / "all.jsonl")
    return SimpleNamespace(
        container=container,
        settled=settled,
        unsettled=unsettled,
        games=folder / "games.jsonl",
        backup=folder / "all.jsonl",
    )
