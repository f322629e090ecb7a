"""Decide whether a source gives another value for the very quantity that a claim states.

A conflict is final, so every doubt counts against finding one.
"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from localcite.prepass.figures.agreement import PLAIN_ROUNDING, Agreement
from localcite.prepass.figures.frames import Frame, Sentence, sentence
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
    if claimed.label or len(statement) > MAX_SENTENCE:
        return None
    differing = [
        pairing
        for pairing in pairings
        if pairing.agreement is Agreement.DIFFERENT
        and not pairing.figure.label
        and len(passages[pairing.passage]) <= MAX_SENTENCE
    ]
    if not differing:
        return None
    claim = sentence(statement)
    ours = claim.frame(claimed)
    rivals = []
    for pairing in differing:
        source = sentence(passages[pairing.passage])
        if ours.needs <= source.terms and _same_cast(claim, claimed, source, pairing.figure):
            theirs = source.frame(pairing.figure)
            if _same_quantity(ours, theirs) and _comparable(claimed, ours, pairing.figure, theirs):
                rivals.append((pairing, theirs))
    # A source with several values for one quantity tells them apart by something not seen here.
    if len({rival.figure.key for rival, _ in rivals}) != 1:
        return None
    rival, theirs = rivals[0]
    if _adds_up(claimed, [each.figure for each in differing if each.passage == rival.passage]):
        return None
    for backer in pairings:
        if backer.agreement > Agreement.DIFFERENT:
            text = passages[backer.passage]
            if len(text) > MAX_SENTENCE or sentence(text).vague:
                return None
            frame = sentence(text).frame(backer.figure)
            if not _other_subject(ours, theirs, frame, backer.passage == rival.passage):
                return None
    actual = _in_full(passages[rival.passage], rival.figure)
    return Conflict(_in_full(statement, claimed), actual, rival.passage)


def _same_cast(claim: Sentence, claimed: Figure, source: Sentence, actual: Figure) -> bool:
    """No name or date is swapped for another, and no two names change places."""
    ours, theirs = set(claim.names), set(source.names)
    swapped = ours - source.terms - {claimed.key} and theirs - claim.terms - {actual.key}
    shared = {name for name in ours & theirs if not name[0].isdigit()}
    in_order = [n for n in claim.names if n in shared] == [n for n in source.names if n in shared]
    return in_order and not (swapped or claim.vague or source.vague)


def _same_quantity(ours: Frame, theirs: Frame) -> bool:
    """Each side mentions all that the other needs, and neither has a rival word in its place."""
    return (
        bool(ours.needs and theirs.needs)
        and ours.needs <= theirs.offers
        and theirs.needs <= ours.offers
        and (ours.needs <= theirs.needs or theirs.needs <= ours.needs)
        and (ours.roles <= theirs.roles or theirs.roles <= ours.roles)
        and (ours.tense == theirs.tense or not (ours.tense and theirs.tense))
    )


def _comparable(claimed: Figure, ours: Frame, actual: Figure, theirs: Frame) -> bool:
    """Both figures are what their sentences assert, and play the same part in them."""
    before = {ours.word_before, theirs.word_before}
    roles = _ROLES | {"by"} if claimed.dimension in ("date", "clock") else _ROLES
    picks_a_subject = "the" in before and not (claimed.days and claimed.days[0].day)
    if picks_a_subject or (len(before) > 1 and before & roles):
        return False  # "the 5 mg tablet" picks a subject; "rose to 5%" is not "rose by 5%"
    if claimed.days and actual.days:
        # Beside another figure, a year says when that one held: "$5m in 2019".
        return bool(claimed.days[0].day) or not any(term[0].isdigit() for term in ours.needs)
    if claimed.amount == -(actual.amount or 0) and ours.needs & _DECLINES:
        return False
    # A bare number must count something ("3 seats") or be given as a value ("Seats: 3").
    return bool(claimed.readings[0].dimension) or all(
        one.word_before in _LINKS or one.word_after in other.needs
        for one, other in ((ours, theirs), (theirs, ours))
    )


def _adds_up(claimed: Figure, parts: list[Figure]) -> bool:
    """It is their sum, as 90 minutes is of "1 hour and 30 minutes"."""
    if claimed.days:
        return False
    alike = [part for part in parts if part.dimension == claimed.dimension and not part.partner]
    values = [part.readings[0].value for part in alike]
    sums = [*map(sum, itertools.pairwise(values)), *list(itertools.accumulate(values))[1:]]
    whole = claimed.readings[0].value
    return any(math.isclose(total, whole, rel_tol=PLAIN_ROUNDING) for total in sums)


def _other_subject(ours: Frame, rival: Frame, backer: Frame, same_sentence: bool) -> bool:
    """The claimed value stands in a clause built like the rival's, but about something else."""
    parallel = rival.topic & backer.topic or (
        same_sentence and rival.word_before == backer.word_before
    )
    return bool(parallel and ours.topic - backer.topic) and 1 <= len(backer.topic - ours.topic) <= 2


def _in_full(text: str, figure: Figure) -> str:
    """The figure with its hedge, and the other end of its range."""
    ends = (figure, figure.partner or figure)
    return text[min(end.hedge_start for end in ends) : max(end.end for end in ends)]
