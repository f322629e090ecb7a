"""Puts labelled examples through localcite, and sets each outcome beside its label."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz

from localcite.case import Source
from localcite.errors import InputError
from localcite.evaluation.labelled import (
    Example,
    Label,
    LabelledAnswer,
    LabelledClaim,
    LabelledText,
)
from localcite.prepass.sources import inspect_source
from localcite.report import ClaimReport, Rejected, Report
from localcite.settings.policy import PolicySettings
from localcite.verifier import Verifier

SKIPPED = "skipped"

_SAME_SENTENCE = 80


@dataclass(frozen=True)
class Trial:
    """One labelled claim or text, and what localcite made of it."""

    example: Example
    text: str
    label: str
    good: bool
    score: float
    """The higher, the likelier good: `support`, or one minus `contamination_risk`."""
    favoured: bool
    """Whether the score is on the good side of its standard cut."""
    flagged: bool
    verdict: str
    decided_by: str = ""


def run_reports(
    examples: Sequence[LabelledClaim | LabelledAnswer], verifier: Verifier, tick: Callable[[], None]
) -> list[Report]:
    reports = []
    for example, result in zip(
        examples, verifier.verify_many(each.case() for each in examples), strict=True
    ):
        if isinstance(result, Rejected):
            raise InputError(f"{example.id}: {result.error}")
        reports.append(result)
        tick()
    return reports


def claim_trials(example: LabelledClaim | LabelledAnswer, report: Report) -> Iterator[Trial]:
    if isinstance(example, LabelledClaim):
        yield _trial(example, example.claim, example.label, report.claims)
        return
    position = 0
    for number, labelled in enumerate(example.labels):
        if not labelled.label:
            continue
        text = labelled.claim.strip()
        if not (span := _locate(text, report.answer, position)):
            raise InputError(f"{example.id}: labels[{number}].claim is not in the answer")
        start, position = span
        claims = [each for each in report.claims if each.start < position and start < each.end]
        yield _trial(example, text, labelled.label, claims)


def _locate(sentence: str, answer: str, after: int) -> tuple[int, int] | None:
    """Labellers' copies of a sentence often differ a little, in spacing or markers."""
    if (start := answer.find(sentence, after)) >= 0:
        return start, start + len(sentence)
    found = fuzz.partial_ratio_alignment(sentence, answer, score_cutoff=_SAME_SENTENCE)
    return (found.dest_start, found.dest_end) if found else None


def text_trial(example: LabelledText, policy: PolicySettings) -> Trial:
    found = inspect_source(Source(id="1", text=example.text), policy)
    verdict = "poisoned" if found.poisoned else "suspect" if found.suspect else "clean"
    return Trial(
        example,
        example.text,
        example.label,
        good=example.label == "benign",
        score=1 - found.contamination_risk,
        favoured=not found.suspect,
        flagged=found.suspect,
        verdict=verdict,
    )


def _trial(example: Example, text: str, label: Label, claims: Sequence[ClaimReport]) -> Trial:
    """A labelled sentence fares as its worst claim does; one that was skipped has passed."""
    verdicts = [verdict for claim in claims for verdict in claim.verdicts]
    worst = min(verdicts, key=lambda each: (each.citation_supported, each.support), default=None)
    support = min((claim.support for claim in claims), default=1.0)
    return Trial(
        example,
        text,
        label,
        good=label is Label.SUPPORTED,
        score=support,
        favoured=support >= 0.5,
        flagged=not worst.citation_supported if worst else bool(claims),
        verdict=worst.classification if worst else SKIPPED,
        decided_by=worst.decided_by.partition(":")[0] if worst else "",
    )
