"""Decide whether a source gives another value for the very quantity that a claim states.

A conflict is final, so every doubt counts against finding one.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from localcite.prepass.figures.agreement import Agreement
from localcite.prepass.figures.frames import Frame, frames_in
from localcite.prepass.figures.types import Figure
from localcite.text import stem

MAX_SENTENCE = 1_500
"""A longer text is no single sentence, and is left to the model."""

_LINKS = frozenset({":", "are", "at", "by", "is", "of", "to", "was", "were"})
_ROLES = frozenset({"from", "to"})
_DECLINES = frozenset(map(stem, "decline decrease deficit down drop fall fell loss lost".split()))


@dataclass(frozen=True, slots=True)
class Conflict:
    claimed: str
    actual: str
    passage: int


class Pairing(NamedTuple):
    """A figure of one of the passages, as it stands to a claimed figure."""

    agreement: Agreement
    figure: Figure
    passage: int


def find_conflict(
    statement: str, claimed: Figure, passages: Sequence[str], pairings: Sequence[Pairing]
) -> Conflict | None:
    differing = [
        pairing
        for pairing in pairings
        if pairing.agreement is Agreement.DIFFERENT
        and not pairing.figure.label
        and len(passages[pairing.passage]) <= MAX_SENTENCE
    ]
    if not differing or claimed.label or len(statement) > MAX_SENTENCE:
        return None
    ours = frames_in(statement)[claimed.start]

    def frame_of(pairing: Pairing) -> Frame:
        return frames_in(passages[pairing.passage])[pairing.figure.start]

    rivals = [
        pairing
        for pairing in differing
        if _same_quantity(ours, frame_of(pairing))
        and _comparable(claimed, ours, pairing.figure, frame_of(pairing))
    ]
    # A source with several values for one quantity tells them apart by something not seen here.
    if len({rival.figure.key for rival in rivals}) != 1:
        return None
    rival = rivals[0]
    for pairing in pairings:
        if pairing.agreement > Agreement.DIFFERENT and (
            len(passages[pairing.passage]) > MAX_SENTENCE
            or not _other_subject(ours, frame_of(rival), frame_of(pairing))
        ):
            return None
    return Conflict(
        _in_full(statement, claimed), _in_full(passages[rival.passage], rival.figure), rival.passage
    )


def _same_quantity(ours: Frame, theirs: Frame) -> bool:
    """Each side mentions all that the other needs, and neither has a rival word in its place."""
    return (
        bool(ours.needs and theirs.needs)
        and ours.needs <= theirs.offers
        and theirs.needs <= ours.offers
        and (ours.needs <= theirs.needs or theirs.needs <= ours.needs)
        and not (ours.vague or theirs.vague)
        and (ours.tense == theirs.tense or not (ours.tense and theirs.tense))
    )


def _comparable(claimed: Figure, ours: Frame, actual: Figure, theirs: Frame) -> bool:
    """Both figures are what their sentences assert, and play the same part in them."""
    before = {ours.word_before, theirs.word_before}
    if "the" in before or (len(before) > 1 and before & _ROLES):
        return False  # "the 5 mg tablet" picks a subject; "rose to 5%" is not "rose by 5%"
    if claimed.days:
        # Beside another figure, a date says when that one held: "$5m in 2019".
        return not any(term[0].isdigit() for term in ours.needs) or bool(claimed.days[0].day)
    if claimed.amount == -(actual.amount or 0) and ours.needs & _DECLINES:
        return False
    return bool(claimed.dimension) or before <= _LINKS or ours.word_after == theirs.word_after != ""


def _other_subject(ours: Frame, rival: Frame, backer: Frame) -> bool:
    """The claimed value stands in a clause built like the rival's, but about something else."""
    parallel = rival.needs & backer.needs or rival.word_before == backer.word_before
    return (
        bool(parallel and ours.needs - backer.needs)
        and 1 <= len(backer.needs - ours.needs) <= 2
        and not backer.vague
    )


def _in_full(text: str, figure: Figure) -> str:
    """The figure with its hedge, and the other end of its range."""
    ends = (figure, figure.partner or figure)
    return text[min(end.hedge_start for end in ends) : max(end.end for end in ends)]
