"""Everything known about one answer before a model is asked."""

import threading
import time
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from cachetools import LRUCache

from localcite.case import Case, Source
from localcite.claims import Claim, SplitAnswer
from localcite.evidence import Passage, SourceIndex
from localcite.judges.protocol import Inquiry
from localcite.prepass.quotes import QuoteFinder
from localcite.prepass.sources import inspect_source
from localcite.report import Authority, EvidenceSpan, SourceReport, Span
from localcite.settings.policy import PolicySettings

_SHELF_CHARACTERS = 3_000_000
_OVERHEAD_CHARACTERS = 200


class Exhibit:
    """A source, with its scan, its index and its quote finder."""

    def __init__(self, source: Source, policy: PolicySettings) -> None:
        self.id = source.id
        self.source = source
        self.report: SourceReport = inspect_source(source, policy)
        self.index = SourceIndex(source)
        self.quotes = QuoteFinder(source.text)
        self.empty = source.empty

    @property
    def usable(self) -> bool:
        """Whether a model may read it."""
        return not (self.empty or self.report.poisoned)

    @property
    def is_witness(self) -> bool:
        """Whether it may back or deny a claim that does not cite it."""
        return self.usable and self.report.authority_flag is not Authority.IMPERSONATED

    def cut(self, parts: Iterable[Passage | Span]) -> list[EvidenceSpan]:
        """The source's own words for these parts, leaving out a title or another source's."""
        return [
            EvidenceSpan(
                text=self.source.text[part.start : part.end],
                start=part.start,
                end=part.end,
                page=bisect_right(self.source.page_starts, part.start) or None,
            )
            for part in parts
            if part.start < part.end and (isinstance(part, Span) or part.source_id == self.id)
        ]


def lacking(wanted: set[str], exhibits: Sequence[Exhibit]) -> set[str]:
    """The terms that none of these sources has."""
    return {term for term in wanted if not any(term in each.index.postings for each in exhibits)}


class Shelf:
    """Keeps recent sources, so that one which many answers cite is scanned and indexed once."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._recent: LRUCache[object, Exhibit] = LRUCache(_SHELF_CHARACTERS, _size)

    def exhibit(self, source: Source, policy: PolicySettings) -> Exhibit:
        key = source, policy.trusted_origins, policy.allowed_passages
        with self._lock:
            exhibit = self._recent.get(key)
        exhibit = exhibit or Exhibit(source, policy)
        if _size(exhibit) <= _SHELF_CHARACTERS:
            with self._lock:
                self._recent[key] = exhibit
        return exhibit


def _size(exhibit: Exhibit) -> int:
    return exhibit.source.characters + _OVERHEAD_CHARACTERS


@dataclass(frozen=True)
class Dossier:
    case: Case
    split: SplitAnswer
    exhibits: dict[str, Exhibit]
    policy: PolicySettings
    """With the record's risk level applied."""
    thorough: bool
    allowance: float
    """Seconds that the judges may take."""

    @cached_property
    def deadline(self) -> float:
        """Counted from the first inquiry, so that loading a model does not use it up."""
        return time.monotonic() + self.allowance

    @cached_property
    def cites_nothing(self) -> bool:
        return not (self.split.markers or any(claim.citation_ids for claim in self.split.claims))

    @cached_property
    def witnesses(self) -> list[Exhibit]:
        return [exhibit for exhibit in self.exhibits.values() if exhibit.is_witness]

    def inquiry(self, claim: Claim, exhibits: Sequence[Exhibit], statement: str = "") -> Inquiry:
        return Inquiry(
            statement or claim.statement,
            tuple(exhibit.index for exhibit in exhibits),
            claim.context,
            self.case.question,
            self.deadline,
            self.thorough,
            self.policy.support_cut,
        )
