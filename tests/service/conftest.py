import threading
from contextlib import ExitStack

import pytest

from localcite.gate import Gate
from localcite.settings.service import ServiceSettings
from localcite.store import Store
from tests.service.running import Watched, running


@pytest.fixture(scope="session")
def known_reports():
    return {}


@pytest.fixture
def watched(verifier, known_reports):
    free = threading.Event()
    free.set()
    return Watched(verifier, known_reports, [], free)


@pytest.fixture
def store(tmp_path):
    with Store.open(tmp_path / "audit.db") as store:
        yield store


@pytest.fixture
def serve(watched, store):
    """Starts a server on a free loopback port, and gives a client of it."""
    with ExitStack() as stack:

        def start(gate=None, verify=True, **settings):
            gate = gate or Gate(watched, store=store)
            return stack.enter_context(running(gate, ServiceSettings(port=0, **settings), verify))

        yield start
        watched.free.set()


@pytest.fixture
def client(serve):
    return serve()
