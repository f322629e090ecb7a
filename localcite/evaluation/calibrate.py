"""Fits the screen's probabilities to a user's labels, and chooses a cut that meets a goal."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean

from scipy.special import logit
from scipy.stats import beta
from sklearn.linear_model import LogisticRegression

from localcite.errors import InputError
from localcite.evaluation.labelled import LabelledClaim
from localcite.evaluation.trials import run_reports
from localcite.findings.views import audit_view, trust_view
from localcite.gate.breaker import BreakerState
from localcite.judges.screen.calibration import probability
from localcite.report import Classification, Decision, Report
from localcite.settings import Settings
from localcite.verifier import Verifier

_FEWEST_GOOD = 20
_DIGITS = 4
_FLATTEST = 0.05


@dataclass(frozen=True)
class Calibrated:
    settings: dict[str, float]
    bad_passed: int
    bad: int
    bound: float
    """With the confidence asked for, at most this share of bad citations pass."""
    good_flagged: float
    answers: int
    held: float
    """The share of answers that a person would see."""
    breaker_trips: int


def upper_bound(passed: int, of: int, confidence: float) -> float:
    """The exact (Clopper-Pearson) one-sided bound on a rate."""
    return 1.0 if passed >= of else float(beta.ppf(confidence, passed + 1, of - passed))


def cut_for(bad_scores: Sequence[float], goal: float, confidence: float) -> float:
    """The lowest cut whose bound meets the goal. The set must be large enough to allow one."""
    ranked = sorted(bad_scores, reverse=True)
    allowed = 0
    while upper_bound(allowed + 1, len(ranked), confidence) <= goal:
        allowed += 1
    return min(1.0, (math.floor(ranked[allowed] * 10**_DIGITS) + 1) / 10**_DIGITS)


def check_size(rows: Sequence[LabelledClaim], goal: float, confidence: float) -> None:
    good = sum(row.good for row in rows)
    bad, needed = len(rows) - good, math.ceil(math.log(1 - confidence) / math.log(1 - goal))
    if bad < needed or good < _FEWEST_GOOD:
        raise InputError(
            f"the set is too small: it has {bad} bad and {good} good claims, and a goal of "
            f"{goal:.1%} with {confidence:.0%} confidence needs {needed} and {_FEWEST_GOOD}. "
            "Label more, or loosen --goal"
        )


def calibrate(
    rows: Sequence[LabelledClaim],
    settings: Settings,
    goal: float,
    confidence: float,
    tick: Callable[[], None],
) -> Calibrated:
    """Runs the set twice: once to fit, and once to see what the new settings really do."""
    check_size(rows, goal, confidence)
    screen_only = settings.model_copy(update={"judge": None, "judge_url": ()})
    plain = Verifier(
        screen_only, support_scale=1, support_shift=0, support_cut=1e-9, risk_level="standard"
    )
    scores = [_passable_support(report) for report in run_reports(rows, plain, tick)]
    scale, shift = _platt(scores, [row.good for row in rows])
    bad_scores = [
        probability(_log_odds(score) * scale + shift) if score else 0.0
        for score, row in zip(scores, rows, strict=True)
        if not row.good
    ]
    # Under 0.5 a claim is likelier bad than good, however easy the goal.
    cut = max(cut_for(bad_scores, goal, confidence), 0.5)
    chosen = {"support_scale": scale, "support_shift": shift, "support_cut": cut}

    reports = run_reports(rows, Verifier(screen_only, **chosen), tick)
    accurate = [report.audit.overall_assessment.accuracy_rate == 1 for report in reports]
    bad_passed = sum(ok and not row.good for ok, row in zip(accurate, rows, strict=True))
    answers = defaultdict(list)
    for number, (row, report) in enumerate(zip(rows, reports, strict=True)):
        answers[row.answer_id or number].append(report)
    return Calibrated(
        chosen,
        bad_passed,
        len(bad_scores),
        upper_bound(bad_passed, len(bad_scores), confidence),
        good_flagged=fmean(not ok for ok, row in zip(accurate, rows, strict=True) if row.good),
        answers=len(answers),
        held=fmean(any(x.decision is not Decision.PASS for x in own) for own in answers.values()),
        breaker_trips=_breaker_trips(list(answers.values()), settings),
    )


def _passable_support(report: Report) -> float:
    """Zero for a citation that no cut would let through."""
    [citation] = report.claims[0].citations
    return (
        0.0
        if citation.classification is Classification.VERIFICATION_UNCERTAIN
        else citation.support
    )


def _log_odds(support: float) -> float:
    return float(logit(min(support, 1 - 1e-12)))


def _platt(scores: Sequence[float], good: Sequence[bool]) -> tuple[float, float]:
    """An increasing map of the log-odds, so the order of claims, and thus the bound, is kept."""
    judged = [(score, label) for score, label in zip(scores, good, strict=True) if score]
    if len({label for _, label in judged}) < 2:
        raise InputError("the screen judged no good claim or no bad one, so it cannot be fitted")
    model = LogisticRegression(class_weight="balanced")
    model.fit([[_log_odds(score)] for score, _ in judged], [label for _, label in judged])
    scale, shift = float(model.coef_[0, 0]), float(model.intercept_[0])
    if scale < _FLATTEST:
        raise InputError("the screen's scores do not follow these labels; check them, or train")
    return round(scale, _DIGITS), round(shift, _DIGITS)


def _breaker_trips(answers: Sequence[Sequence[Report]], settings: Settings) -> int:
    """How often these answers, in order, would open a breaker that is reset each time."""
    closed = state = BreakerState(pipeline=settings.pipeline)
    trips = 0
    for reports in answers:
        claims = [claim for report in reports for claim in report.claims]
        views = {
            "audit": audit_view(claims, abstained=False),
            "trust": trust_view(claims, [], False, settings.low_support),
        }
        state = state.after(reports[0].model_copy(update={"claims": claims, **views}), settings)
        if state.is_open:
            state, trips = closed, trips + 1
    return trips
