import pytest

from localcite.judges.generative import load_judge, replicas
from localcite.settings import Settings
from tests.judges.generative.servers import ScriptedServer


@pytest.fixture(autouse=True)
def _short_pauses(monkeypatch):
    monkeypatch.setattr(replicas, "FIRST_PAUSE", 0.001)


@pytest.fixture
def server():
    with ScriptedServer() as scripted:
        yield scripted


@pytest.fixture
def unexamined(server):
    """Loads a judge on the scripted server, without the exam."""

    def load(**overrides):
        given = {"judge": "big", "judge_url": server.url, "skip_judge_exam": True} | overrides
        return load_judge(Settings.load(**given), screen=None)

    return load
