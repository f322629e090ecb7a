import subprocess
import sys
from pathlib import Path

import pytest

from localcite.store import Store
from tests.store.samples import verified


@pytest.mark.parametrize(
    "deaths",
    [
        pytest.param([0] * 8, id="all finish"),
        # From just after taking the lock to just before the commit.
        pytest.param([1, 4, 5, 6, 7, 9, 0, 0], id="six are killed in mid-write"),
    ],
)
def test_eight_writers_lose_nothing(location, deaths):
    """They also race to create the store."""
    command = [sys.executable, "-m", "tests.store.writer", location, "15", *map(str, deaths)]
    output = subprocess.check_output(command, cwd=Path(__file__).parents[2], text=True, timeout=300)
    *acknowledged, statuses = output.splitlines()

    assert statuses.split() == ["-9" if death else "0" for death in deaths]
    with Store.open(location) as store:
        assert sorted(entry.id for entry in store.log.entries()) == sorted(acknowledged)
        assert len(acknowledged) == store.queue.count() == 8 * 15
        store.record(*verified("afterwards"))
        assert store.verify() == []
