import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _no_user_settings(monkeypatch):
    kept = ("LOCALCITE_CACHE_DIR", "LOCALCITE_TEST_")
    for name in os.environ:
        if name.startswith("LOCALCITE_") and not name.startswith(kept):
            monkeypatch.delenv(name)
    monkeypatch.setenv("LOCALCITE_CONFIG", os.devnull)
