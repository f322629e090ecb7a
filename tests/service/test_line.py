from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from starlette.exceptions import HTTPException

from localcite.service import bodies
from localcite.service.line import Line
from localcite.store.records import RESULT_KINDS
from tests.service.running import Watched, submit, wait_until


@pytest.fixture
def fill(watched):
    """Holds the verifier up, and has this many requests accepted meanwhile."""
    with ThreadPoolExecutor(16) as pool:

        def start(client, count):
            watched.free.clear()
            waiting = []
            for number in range(count):
                waiting.append(pool.submit(submit, client, str(number)))
                wait_until(lambda: queued(client) + sum(watched.batches) == len(waiting))
            return waiting

        yield start
        watched.free.set()


def queued(client):
    return sum(map(len, client.server.service.workers._waiting.values()))


def test_waiting_requests_share_a_batch_and_the_rest_are_shed(serve, fill, watched, store):
    client = serve(max_waiting=8)
    waiting = fill(client, 8)
    shed = submit(client, "shed")
    assert shed.status_code == 429
    assert int(shed.headers["Retry-After"]) >= 1
    assert client.get("/healthz").is_success
    assert client.get("/v1/queue").is_success

    watched.free.set()
    ids = [str(number) for number in range(8)]
    assert [each.result().json()["id"] for each in waiting] == ids
    assert len(watched.batches) <= watched.panel.pace[1] + 1
    assert sorted(entry.trace_id for entry in store.log.entries(kinds=RESULT_KINDS)) == ids
    assert submit(client, "shed").is_success


def test_shutdown_finishes_what_was_accepted(client, fill, watched):
    waiting = fill(client, 5)
    client.server.stop()
    wait_until(lambda: client.server._socket.fileno() == -1)
    watched.free.set()
    assert [each.result().status_code for each in waiting] == [200] * 5


def test_an_answer_that_crashes_fails_no_other_in_its_batch(client, fill, watched, monkeypatch):
    real = Watched.verify_case
    monkeypatch.setattr(Watched, "verify_case", lambda *a: 1 / 0 if a[1].id == "3" else real(*a))
    waiting = fill(client, 5)
    watched.free.set()
    assert [each.result().status_code for each in waiting] == [200, 200, 200, 500, 200]


def test_a_stalled_upload_gives_up_its_place(client, monkeypatch):
    monkeypatch.setattr(bodies, "MAX_UPLOAD_SECONDS", 0.5)
    line = client.server.service.line

    def stalling():
        yield b"{"
        wait_until(lambda: line.taken == 1)
        wait_until(lambda: line.taken == 0)

    assert client.post("/v1/verify", content=stalling()).status_code == 408


def test_a_request_larger_than_the_line_is_served_only_alone():
    line = Line(4)
    with ExitStack() as requests:
        first, second = (requests.enter_context(line.joined()) for _ in range(2))
        first(3)
        with pytest.raises(HTTPException):
            second(2)
    with line.joined() as claim:
        claim(100)
        assert line.taken == 100
    assert line.taken == 0
