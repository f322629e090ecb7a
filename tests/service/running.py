import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass, replace

import httpx2

from localcite import Verifier
from localcite.service.server import Server
from localcite.settings.policy import PolicySettings
from localcite.store.log import case_hash
from tests.gate.answers import GOOD, SOURCES

PATIENCE = 180


@dataclass
class Watched:
    """The real verifier, which judges each case once, notes its batches, and can be held up."""

    verifier: Verifier
    reports: dict
    batches: list
    free: threading.Event

    def __getattr__(self, name):
        return getattr(self.verifier, name)

    def with_policy(self, **overrides):
        return replace(self, verifier=self.verifier.with_policy(**overrides))

    def verify_case(self, case):
        policy = self.settings.model_dump_json(include=set(PolicySettings.model_fields))
        key = policy, case_hash(case.model_copy(update={"id": ""}))
        if key not in self.reports:
            self.reports[key] = self.verifier.verify_case(case)
        return self.reports[key].model_copy(update={"id": case.id})

    def verify_many(self, cases):
        self.batches.append(len(cases))
        self.free.wait()
        return map(self.verify_case, cases)


@contextmanager
def running(gate, settings, verify=True):
    server = Server(gate, settings)
    thread = threading.Thread(target=server.run)
    thread.start()
    try:
        with connect(server.url, verify=verify) as client:
            client.server = server
            yield client
    finally:
        server.stop()
        thread.join()


def connect(url, **options):
    return httpx2.Client(base_url=url, timeout=PATIENCE, trust_env=False, **options)


def record(trace_id, answer=GOOD, **fields):
    return {"id": trace_id, "answer": answer, "sources": SOURCES, **fields}


def submit(client, trace_id, answer=GOOD, key=None, **fields):
    return client.post("/v1/verify", json=record(trace_id, answer, **fields), headers=bearing(key))


def bearing(key):
    return {"Authorization": f"Bearer {key}"} if key else {}


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
