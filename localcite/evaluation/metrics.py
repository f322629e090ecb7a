"""The figures for one labelled set."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean

import numpy as np
from pydantic import BaseModel
from sklearn.metrics import roc_auc_score

from localcite.evaluation.labelled import Label
from localcite.evaluation.trials import Trial
from localcite.report import Classification, Decision

_RESAMPLES = 1_000
_BINS = 10
_MISSES = 5


class Miss(BaseModel):
    id: str
    text: str
    label: str
    verdict: str
    score: float


class AnswerFigures(BaseModel):
    """A good answer has no bad sentence. A claim given alone counts as an answer."""

    count: int
    sent_to_review: float
    blocked: float
    good_passed: float | None
    good_blocked: float | None
    bad_held: float | None


class Figures(BaseModel):
    """A figure is null when the set lacks the rows to give it."""

    count: int
    bad: int
    balanced_accuracy: float | None
    interval: tuple[float, float] | None
    """95%, by resampling whole groups."""
    auroc: float | None
    calibration_error: float | None
    bad_caught: float | None
    good_flagged: float | None
    contradiction_accuracy: float | None
    """Contradicted against unsupported, balanced, among such claims that were flagged."""
    decided_by: dict[str, float]
    confusion: dict[str, dict[str, int]]
    worst_misses: list[Miss]
    answers: AnswerFigures | None


def figures_of(trials: Sequence[Trial], answers: Sequence[tuple[bool, Decision]]) -> Figures:
    good = [trial for trial in trials if trial.good]
    bad = [trial for trial in trials if not trial.good]
    both = bool(good and bad)
    confusion: dict[str, Counter[str]] = defaultdict(Counter)
    for trial in trials:
        confusion[trial.label][trial.verdict] += 1
    stages = Counter(trial.decided_by for trial in trials if trial.decided_by)
    return Figures(
        count=len(trials),
        bad=len(bad),
        balanced_accuracy=balanced_accuracy((trial.good, trial.favoured) for trial in trials),
        interval=_interval(trials) if both else None,
        auroc=roc_auc_score([x.good for x in trials], [x.score for x in trials]) if both else None,
        calibration_error=_calibration_error(trials) if both else None,
        bad_caught=share(trial.flagged for trial in bad),
        good_flagged=share(trial.flagged for trial in good),
        contradiction_accuracy=balanced_accuracy(
            (x.label == Label.CONTRADICTED, x.verdict == Classification.CONTEXT_CONTRADICTION)
            for x in bad
            if x.flagged and x.label in (Label.CONTRADICTED, Label.UNSUPPORTED)
        ),
        decided_by={stage: count / len(trials) for stage, count in stages.items()},
        confusion={label: dict(row) for label, row in confusion.items()},
        worst_misses=[*_worst(bad), *_worst(good)],
        answers=_answer_figures(answers) if answers else None,
    )


def share(outcomes: Iterable[bool]) -> float | None:
    counted = list(outcomes)
    return fmean(counted) if counted else None


def reliability(trials: Sequence[Trial]) -> list[tuple[float, float, float]]:
    """For each bin of scores: mean score, share of good rows, and weight, at equal priors."""
    sizes = Counter(trial.good for trial in trials)
    bins = defaultdict(list)
    for trial in trials:
        bins[min(int(trial.score * _BINS), _BINS - 1)].append(trial)
    points = []
    for _, members in sorted(bins.items()):
        weights = [0.5 / sizes[trial.good] for trial in members]
        score = fmean([trial.score for trial in members], weights)
        points.append((score, fmean([trial.good for trial in members], weights), sum(weights)))
    return points


def _calibration_error(trials: Sequence[Trial]) -> float:
    return sum(abs(score - truth) * weight for score, truth, weight in reliability(trials))


def balanced_accuracy(outcomes: Iterable[tuple[bool, bool]]) -> float | None:
    pairs = list(outcomes)
    hits = share(said for truth, said in pairs if truth)
    rejections = share(not said for truth, said in pairs if not truth)
    return None if hits is None or rejections is None else (hits + rejections) / 2


def _interval(trials: Sequence[Trial]) -> tuple[float, float]:
    """Rows from one document err together, so documents are resampled, not rows."""
    tallies: dict[str, list[int]] = defaultdict(lambda: [0, 0, 0, 0])
    for trial in trials:
        tallies[trial.example.group or trial.example.id][2 * trial.good + trial.favoured] += 1
    groups = np.array(list(tallies.values()))
    random = np.random.default_rng(0)
    draws = (random.integers(len(groups), size=len(groups)) for _ in range(_RESAMPLES))
    scores = [
        (caught / (caught + missed) + kept / (kept + lost)) / 2
        for caught, missed, lost, kept in (groups[draw].sum(axis=0) for draw in draws)
        if caught + missed and kept + lost
    ]
    low, high = np.quantile(scores, [0.025, 0.975])
    return float(low), float(high)


def _worst(trials: Sequence[Trial]) -> list[Miss]:
    wrong = [trial for trial in trials if trial.flagged == trial.good]
    wrong.sort(key=lambda trial: abs(trial.score - trial.good), reverse=True)
    return [
        Miss(id=x.example.id, text=x.text, label=x.label, verdict=x.verdict, score=x.score)
        for x in wrong[:_MISSES]
    ]


def _answer_figures(answers: Sequence[tuple[bool, Decision]]) -> AnswerFigures:
    return AnswerFigures(
        count=len(answers),
        sent_to_review=fmean(decision is Decision.REVIEW for _, decision in answers),
        blocked=fmean(decision is Decision.BLOCK for _, decision in answers),
        good_passed=share(decision is Decision.PASS for good, decision in answers if good),
        good_blocked=share(decision is Decision.BLOCK for good, decision in answers if good),
        bad_held=share(decision is not Decision.PASS for good, decision in answers if not good),
    )
