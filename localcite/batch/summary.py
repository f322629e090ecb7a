"""What a batch found, counted in bounded memory."""

import heapq
import time
from collections import Counter
from dataclasses import dataclass

from pydantic import BaseModel, ConfigDict

from localcite.case import Case, Source
from localcite.report import Classification, Decision, Rejected, Report

WORST_SOURCES_SHOWN = 10
SOURCES_TRACKED = 5_000


@dataclass
class SourceTally:
    name: str
    """Its URL, title or opening words, since an id such as `1` means nothing across answers."""
    citations: int = 0
    inaccurate: int = 0
    poisoned: bool = False


class Summary(BaseModel):
    """Counts cover the whole output. Time and rates cover the latest run alone."""

    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True, defer_build=True)

    records: int
    resumed: int
    """Records kept from an earlier run."""
    rejected: int
    abstained: int
    claims: int
    decisions: dict[Decision, int]
    classifications: dict[Classification, int]
    """Citations, by verdict."""
    scoring_failures: int
    """Verdicts that are uncertain because a model broke down."""
    worst_sources: list[SourceTally]
    seconds: float
    answers_per_second: float
    claims_per_second: float


class Tally:
    def __init__(self) -> None:
        self._started = time.monotonic()
        self._counts: Counter[str] = Counter()
        self._decisions = dict.fromkeys(Decision, 0)
        self._classifications = dict.fromkeys(Classification, 0)
        self._sources: dict[str, SourceTally] = {}

    def add(self, case: Case | Rejected, result: Report | Rejected, *, resumed: bool) -> None:
        self._counts.update(records=1, resumed=resumed, rejected=isinstance(result, Rejected))
        if isinstance(case, Rejected) or isinstance(result, Rejected):
            return
        verdicts = [verdict for claim in result.claims for verdict in claim.verdicts]
        self._counts.update(
            abstained=result.abstained,
            claims=len(result.claims),
            scoring_failures=sum(verdict.scoring_failed for verdict in verdicts),
            new_answers=not resumed,
            new_claims=0 if resumed else len(result.claims),
        )
        self._decisions[result.decision] += 1
        sources = {source.id: source for source in case.sources}
        for citation in (citation for claim in result.claims for citation in claim.citations):
            self._classifications[citation.classification] += 1
            if citation.citation_id in sources:
                tally = self._tally_of(sources[citation.citation_id])
                tally.citations += 1
                tally.inaccurate += not citation.citation_supported
        for scanned in result.sources:
            if scanned.poisoned and scanned.id in sources:
                self._tally_of(sources[scanned.id]).poisoned = True
        if len(self._sources) > 2 * SOURCES_TRACKED:
            self._sources = {tally.name: tally for tally in self._worst(SOURCES_TRACKED)}

    def summary(self) -> Summary:
        counts, seconds = self._counts, max(time.monotonic() - self._started, 1e-9)
        worst = self._worst(WORST_SOURCES_SHOWN)
        return Summary(
            records=counts["records"],
            resumed=counts["resumed"],
            rejected=counts["rejected"],
            abstained=counts["abstained"],
            claims=counts["claims"],
            decisions=self._decisions,
            classifications=self._classifications,
            scoring_failures=counts["scoring_failures"],
            worst_sources=[tally for tally in worst if tally.poisoned or tally.inaccurate],
            seconds=seconds,
            answers_per_second=counts["new_answers"] / seconds,
            claims_per_second=counts["new_claims"] / seconds,
        )

    def _tally_of(self, source: Source) -> SourceTally:
        name = source.url or source.title or " ".join(source.text[:80].split()) or source.id
        return self._sources.setdefault(name, SourceTally(name))

    def _worst(self, count: int) -> list[SourceTally]:
        return heapq.nlargest(
            count, self._sources.values(), key=lambda tally: (tally.poisoned, tally.inaccurate)
        )
