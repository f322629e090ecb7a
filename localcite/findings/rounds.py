"""Lets each claim be examined by plain, sequential code while models still get large batches.

An examination is a generator that yields its inquiries and is sent their results.
"""

import time
from collections.abc import Generator, Sequence
from typing import TypeVar

from localcite.judges.protocol import Inquiry, Judge, Judgement, Unjudged

T = TypeVar("T")
Result = Judgement | Unjudged
Asking = Generator[list[Inquiry], list[Result], T]


def run_together(examinations: Sequence[Asking[T]], judge: Judge) -> tuple[list[T], float]:
    """Run them all, with one batch a round. Gives their outcomes, and the judge's seconds."""
    outcomes: dict[int, T] = {}
    waiting: dict[int, list[Inquiry]] = {}

    def advance(at: int, results: list[Result] | None) -> None:
        try:
            examination = examinations[at]
            waiting[at] = next(examination) if results is None else examination.send(results)
        except StopIteration as finished:
            outcomes[at] = finished.value

    for at in range(len(examinations)):
        advance(at, None)
    answered: dict[Inquiry, Result] = {}
    seconds = 0.0
    while waiting:
        asked = waiting.copy()
        waiting.clear()
        wanted = (inquiry for own in asked.values() for inquiry in own if inquiry not in answered)
        if inquiries := list(dict.fromkeys(wanted)):
            started = time.monotonic()
            answered.update(zip(inquiries, judge.judge(inquiries), strict=True))
            seconds += time.monotonic() - started
        for at, own in asked.items():
            advance(at, [answered[inquiry] for inquiry in own])
    return [outcomes[at] for at in range(len(examinations))], seconds
