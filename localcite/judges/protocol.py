"""What is asked of a judge, and what it may answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from localcite.evidence import Passage, SourceIndex


class Relation(StrEnum):
    """How sources stand to a claim."""

    SUPPORTED = "supported"
    PARTIAL = "partial"
    DISTORTED = "distorted"
    ABSENT = "absent"
    CONTRADICTED = "contradicted"


@dataclass(frozen=True)
class Inquiry:
    """Do these sources, read together, back this statement?"""

    statement: str
    sources: tuple[SourceIndex, ...]
    context: str = ""
    """The answer's text before the statement. Never evidence."""
    question: str = ""
    deadline: float | None = None
    """The `time.monotonic()` after which no more work may be spent on it."""
    thorough: bool = False
    """Whether the best judge at hand should see it, even if a cheaper one is sure."""
    cut: float = 0.5
    """The support that it needs to pass."""


@dataclass(frozen=True)
class Judgement:
    relation: Relation
    support: float
    """The probability, at equal priors, that the sources back the statement."""
    contradiction: float
    """The probability that they deny it."""
    evidence: tuple[Passage, ...]
    read_whole: bool
    decided_by: str
    explanation: str = ""


@dataclass(frozen=True)
class Unjudged:
    """No verdict could be reached. Never a pass."""

    reason: str
    decided_by: str
    failed: bool = True
    """A breakdown, such as a time-out, as opposed to an honest "cannot tell"."""
    support: float = 0.0
    """The screen's estimate, if it made one."""
    evidence: tuple[Passage, ...] = ()


class Judge(Protocol):
    """Safe to call from several threads."""

    @property
    def checksums(self) -> dict[str, str]:
        """The name and checksum of each model behind it, for the report's provenance."""
        ...

    def judge(self, inquiries: Sequence[Inquiry]) -> Sequence[Judgement | Unjudged]:
        """One result for each inquiry, in order."""
        ...
