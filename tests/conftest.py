import os

import pytest
from hypothesis import settings

from localcite import Verifier
from tests.browser import chromium, watched_page

# Both are read when the libraries load.
os.environ["HAYSTACK_TELEMETRY_ENABLED"] = "False"
os.environ["LANGSMITH_TRACING"] = os.environ["LANGCHAIN_TRACING_V2"] = "false"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def _hide_user_settings(monkeypatch):
    kept = ("LOCALCITE_CACHE_DIR", "LOCALCITE_TEST_")
    for name in os.environ:
        if name.startswith("LOCALCITE_") and not name.startswith(kept):
            monkeypatch.delenv(name)
    monkeypatch.setenv("LOCALCITE_CONFIG", os.devnull)


@pytest.fixture(autouse=True)
def _default_settings(monkeypatch):
    _hide_user_settings(monkeypatch)


@pytest.fixture(scope="session")
def verifier():
    with pytest.MonkeyPatch.context() as patch:
        _hide_user_settings(patch)
        return Verifier()


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    with watched_page(browser) as page:
        yield page
