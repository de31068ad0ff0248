from contextlib import ExitStack

import pytest

from tests.e2e.topologies.servers import Certificates


@pytest.fixture(scope="session")
def certificates(tmp_path_factory):
    return Certificates(tmp_path_factory.mktemp("certificates"))


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack
