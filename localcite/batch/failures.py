"""Stops a batch whose judge is failing, before it fills the output with uncertain verdicts."""

from collections import deque

from localcite.errors import ModelError
from localcite.report import Citation, Rejected, Report

MAX_FAILED_SHARE = 0.1
CALLS_REMEMBERED = 1_000
FAILURES_TO_STOP = 10
"""Fewer than this could be bad luck early in a healthy run."""


def has_failures(result: Report | Rejected) -> bool:
    return any(verdict.scoring_failed for verdict in _judge_calls(result))


class FailureWatch:
    def __init__(self) -> None:
        self._recent: deque[bool] = deque(maxlen=CALLS_REMEMBERED)
        self._calls = self._failures = 0
        self._reason = ""

    def add(self, result: Report | Rejected, *, resumed: bool) -> None:
        for verdict in _judge_calls(result):
            self._calls += 1
            if not resumed:
                self._recent.append(verdict.scoring_failed)
            if verdict.scoring_failed:
                self._failures += 1
                self._reason = verdict.explanation

    def check_recent(self) -> None:
        """Only the latest calls count, so that a long healthy start cannot hide an outage."""
        failures = self._recent.count(True)
        if failures >= FAILURES_TO_STOP:
            self._check(failures, len(self._recent))

    def check_all(self) -> None:
        self._check(self._failures, self._calls)

    def _check(self, failures: int, calls: int) -> None:
        if failures > MAX_FAILED_SHARE * calls:
            raise ModelError(
                f"stopped, as {failures} of {calls} judge calls failed. Run the same command to"
                f" judge those records again and go on. The last failure: {self._reason}"
            )


def _judge_calls(result: Report | Rejected) -> list[Citation]:
    """Verdicts that the cheaper stages settled would dilute the share."""
    claims = result.claims if isinstance(result, Report) else []
    verdicts = (verdict for claim in claims for verdict in claim.verdicts)
    return [each for each in verdicts if each.scoring_failed or each.decided_by.startswith("judge")]
