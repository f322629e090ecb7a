"""One way to check an answer, with or without an audit log."""

import functools
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

from localcite.case import Case
from localcite.report import Decision, Report
from localcite.settings import Settings
from localcite.verifier import Verifier

if TYPE_CHECKING:
    from localcite.gate import Gate

Checker: TypeAlias = "Verifier | Gate"


@dataclass(frozen=True)
class Checked:
    answer: str | None
    """The text to show, or None if it is held back."""
    report: Report


def check(checker: "Checker | None", case: Case) -> Checked:
    """A `Gate` also applies its breaker and shadow mode, and queues what it holds."""
    checker = checker or _configured()
    if isinstance(checker, Verifier):
        report = checker.verify_case(case)
        return Checked(case.answer if report.decision is Decision.PASS else None, report)
    outcome = checker.check_case(case)
    return Checked(outcome.answer, outcome.report)


@functools.cache
def _configured() -> Checker:
    settings = Settings.load()
    if not settings.store:
        return Verifier(settings)
    from localcite.gate import Gate

    return Gate(settings)


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise ImportError(f'this integration needs: pip install ".[{extra}]"') from error
