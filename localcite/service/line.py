"""The waiting line: it bounds the work that is accepted, and batches what waits together."""

import asyncio
import math
import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

from starlette.exceptions import HTTPException

from localcite.case import Case
from localcite.errors import InputError, LocalciteError
from localcite.gate import Gate, Outcome

T = TypeVar("T")
Claim = Callable[[int], None]
"""Raises the number of places that a request holds to at least this many, or refuses it."""

_LONGEST_RETRY_SECONDS = 60


class Line:
    """Counts places. Only the event loop uses it, so it needs no lock."""

    def __init__(self, places: int) -> None:
        self._places = places
        self._last_wait = 0.0
        self.taken = 0

    @contextmanager
    def joined(self) -> Iterator[Claim]:
        held, started = 0, time.monotonic()

        def claim(places: int) -> None:
            nonlocal held
            others = self.taken - held
            # A request that is larger than the whole line is still served when it is alone.
            if places > held and others and others + places > self._places:
                seconds = min(max(math.ceil(self._last_wait), 1), _LONGEST_RETRY_SECONDS)
                message = f"the waiting line is full; retry in {seconds} s"
                raise HTTPException(429, message, {"Retry-After": str(seconds)})
            held = max(held, places)
            self.taken = others + held

        try:
            claim(1)
            yield claim
            self._last_wait = time.monotonic() - started
        finally:
            self.taken -= held


@dataclass(frozen=True)
class _Job:
    case: Case
    actor: str
    result: Future[Outcome | InputError] = field(default_factory=Future)


class Workers:
    """A free worker takes whatever has gathered, so a lone request waits for no batch to fill."""

    def __init__(self, batch_size: int, batches: int) -> None:
        self._batch_size = batch_size
        self._lock = threading.Lock()
        self._waiting: dict[Gate, deque[_Job]] = defaultdict(deque)
        self._checking = ThreadPoolExecutor(batches, "localcite-check")
        # A repair can wait minutes for its generator, and must not hold up the checks.
        self._apart = ThreadPoolExecutor(batches, "localcite-apart")

    async def check(
        self, gate: Gate, cases: Sequence[Case], actor: str
    ) -> list[Outcome | InputError]:
        jobs = [_Job(case, actor) for case in cases]
        with self._lock:
            self._waiting[gate].extend(jobs)
        for _ in jobs:
            self._checking.submit(self._take_batch, gate)
        # Even after a failure, the request keeps its places until all its work is done.
        await asyncio.gather(*(asyncio.wrap_future(j.result) for j in jobs), return_exceptions=True)
        return [job.result.result() for job in jobs]

    async def apart(self, work: Callable[[], T]) -> T:
        return await asyncio.wrap_future(self._apart.submit(work))

    def close(self) -> None:
        for pool in (self._checking, self._apart):
            pool.shutdown(cancel_futures=True)

    def _take_batch(self, gate: Gate) -> None:
        with self._lock:
            waiting = self._waiting[gate]
            jobs = [waiting.popleft() for _ in range(min(self._batch_size, len(waiting)))]
        if jobs := [job for job in jobs if job.result.set_running_or_notify_cancel()]:
            _check_together(gate, jobs)


def _check_together(gate: Gate, jobs: list[_Job]) -> None:
    try:
        outcomes = gate.check_many([job.case for job in jobs], actors=[job.actor for job in jobs])
    except Exception as error:
        for job in jobs:
            if len(jobs) == 1 or isinstance(error, LocalciteError):
                job.result.set_exception(error)
            else:
                # One caller's answer may be the cause, and must not fail the others'.
                _check_together(gate, [job])
    else:
        for job, outcome in zip(jobs, outcomes, strict=True):
            job.result.set_result(outcome)
