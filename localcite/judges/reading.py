"""What the screen is shown for one inquiry: a premise, a hypothesis and features of their words."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from localcite.evidence import Evidence, select_evidence
from localcite.evidence.selection import Place
from localcite.judges.language import language_of
from localcite.judges.protocol import Inquiry
from localcite.prepass.figures import FigureCheck, compare_figures
from localcite.text import terms

_BASE_WORDS = 85
_WORDS_PER_CLAIM_WORD = 1.8
_MAX_WORDS = 220
_NAME = re.compile(r"(?<=[\w,] )[A-Z][\w-]+")
_SPEAKER = re.compile(
    r"According to (?:the )?((?:[A-Z][\w.&'’-]* ?){1,6}),"
    r"|((?:[A-Z][\w.&'’-]* ){2,6})(?:said|says|stated|states|wrote|announced|claimed|reported)\b"
)


@dataclass(frozen=True)
class Reading:
    inquiry: Inquiry
    evidence: Evidence
    figures: FigureCheck

    @property
    def pair(self) -> tuple[str, str]:
        return self.evidence.text, self.figures.respelt

    @cached_property
    def languages(self) -> set[str]:
        best = " ".join(passage.reading for passage in self.evidence.best)
        return {language_of(self.inquiry.statement), language_of(best)}

    def narrower(self) -> "Reading | None":
        """The same with half the evidence, for when it is too long; None if there is no less."""
        passages = self.evidence.passages
        if len(passages) <= 1:
            return None
        return read(self.inquiry, max(sum(passage.words for passage in passages) // 2, 1))

    @property
    def unshown_share(self) -> float:
        """The share of the statement's words that are not in the evidence."""
        wanted = set(terms(self.figures.respelt))
        return len(wanted - set(terms(self.evidence.text))) / max(len(wanted), 1)

    @property
    def has_unknown_speaker(self) -> bool:
        """Whether the statement is put in the mouth of someone whom no source names."""
        speaker = _SPEAKER.match(self.inquiry.statement)
        if not speaker or not (name := set(terms(speaker[1] or speaker[2]))):
            return False
        sources = (index.source for index in self.inquiry.sources)
        labels = " ".join(f"{each.id} {each.url or ''} {each.origin or ''}" for each in sources)
        return self._missing(name) == name and not name.intersection(terms(labels))

    def features(self) -> dict[str, float]:
        missing = self._missing(set(terms(self.figures.respelt)))
        names = terms(" ".join(_NAME.findall(self.figures.respelt)))
        return {
            "missing_words": math.log1p(len(missing)),
            "missing_names": min(len(missing.intersection(names)), 2),
        }

    def _missing(self, wanted: set[str]) -> set[str]:
        sources = self.inquiry.sources
        return {term for term in wanted if not any(term in each.postings for each in sources)}


def usual_words(statement: str) -> int:
    """How much evidence a first look takes: a longer claim needs more."""
    return min(_MAX_WORDS, round(_BASE_WORDS + _WORDS_PER_CLAIM_WORD * len(statement.split())))


def read(inquiry: Inquiry, words: int | None = None, first: Sequence[Place] = ()) -> Reading:
    budget = words or usual_words(inquiry.statement)
    evidence = select_evidence(inquiry.statement, inquiry.sources, budget, inquiry.context, first)
    readings = [passage.reading for passage in evidence.passages]
    return Reading(inquiry, evidence, compare_figures(inquiry.statement, readings))
