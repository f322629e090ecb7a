"""What the screen is shown for one inquiry: a premise, a hypothesis and features of their words."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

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

    def features(self) -> dict[str, float]:
        wanted = terms(self.figures.respelt)
        shown = terms(self.evidence.text)
        unshown = set(wanted) - set(shown)
        missing = {
            term
            for term in unshown
            if not any(term in source.postings for source in self.inquiry.sources)
        }
        names = set(terms(" ".join(_NAME.findall(self.figures.respelt))))
        phrases = set(pairwise(wanted))
        total = max(len(set(wanted)), 1)
        return {
            "unshown_share": len(unshown) / total,
            "missing_share": len(missing) / total,
            "missing_words": math.log1p(len(missing)),
            "missing_names": min(len(missing & names), 2),
            "new_phrases": len(phrases - set(pairwise(shown))) / max(len(phrases), 1),
            "absent_figures": min(len(self.figures.absent), 2),
        }


def usual_words(statement: str) -> int:
    """How much evidence a first look takes: a longer claim needs more."""
    return min(_MAX_WORDS, round(_BASE_WORDS + _WORDS_PER_CLAIM_WORD * len(statement.split())))


def read(inquiry: Inquiry, words: int | None = None, first: Sequence[Place] = ()) -> Reading:
    budget = words or usual_words(inquiry.statement)
    evidence = select_evidence(inquiry.statement, inquiry.sources, budget, inquiry.context, first)
    readings = [passage.reading for passage in evidence.passages]
    return Reading(inquiry, evidence, compare_figures(inquiry.statement, readings))
