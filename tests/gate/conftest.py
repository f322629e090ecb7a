import pytest

from localcite.gate import Gate
from localcite.settings.policy import PolicySettings
from localcite.store import Store
from localcite.store.log import case_hash


class Remembering:
    """The real verifier, which judges each case only once for each policy."""

    def __init__(self, verifier, reports):
        self._verifier = verifier
        self._reports = reports
        self.settings = verifier.settings

    def with_policy(self, **overrides):
        return Remembering(self._verifier.with_policy(**overrides), self._reports)

    def verify_case(self, case):
        policy = self.settings.model_dump_json(include=set(PolicySettings.model_fields))
        key = policy, case_hash(case.model_copy(update={"id": ""}))
        if key not in self._reports:
            self._reports[key] = self._verifier.verify_case(case)
        return self._reports[key].model_copy(update={"id": case.id})

    def verify_many(self, cases):
        return map(self.verify_case, cases)


@pytest.fixture(scope="session")
def remembering(verifier):
    return Remembering(verifier, {})


@pytest.fixture
def store(tmp_path):
    with Store.open(tmp_path / "audit.db") as store:
        yield store


@pytest.fixture
def make_gate(remembering, store):
    return lambda **settings: Gate(remembering, store=store, **settings)


@pytest.fixture
def gate(make_gate):
    return make_gate()
