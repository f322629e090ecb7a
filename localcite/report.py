"""The output: a verdict per citation, trust scores and a decision."""

from enum import StrEnum
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, JsonValue, computed_field

from localcite.case import RiskLevel

Probability = Annotated[float, Field(ge=0, le=1)]
SupportScore = Annotated[int, Field(ge=1, le=5)]
SourceField = Literal["id", "title", "text", "hidden_text"]

SUSPECT_RISK = 0.3
POISONED_RISK = 0.7


class Classification(StrEnum):
    EXACT_MATCH = "exact_match"
    FAITHFUL_PARAPHRASE = "faithful_paraphrase"
    SEMANTIC_DISTORTION = "semantic_distortion"
    UNSUPPORTED_CLAIM = "unsupported_claim"
    CONTEXT_CONTRADICTION = "context_contradiction"
    FABRICATED_QUOTE = "fabricated_quote"
    CITATION_NOT_FOUND = "citation_not_found"
    VERIFICATION_UNCERTAIN = "verification_uncertain"


class Status(StrEnum):
    ACCURATE = "accurate"
    MISMATCH = "mismatch"
    FABRICATED = "fabricated"
    INSUFFICIENT_CONTEXT = "insufficient_context"


_STATUS = {
    Classification.EXACT_MATCH: Status.ACCURATE,
    Classification.FAITHFUL_PARAPHRASE: Status.ACCURATE,
    Classification.SEMANTIC_DISTORTION: Status.MISMATCH,
    Classification.UNSUPPORTED_CLAIM: Status.MISMATCH,
    Classification.CONTEXT_CONTRADICTION: Status.MISMATCH,
    Classification.FABRICATED_QUOTE: Status.FABRICATED,
    Classification.CITATION_NOT_FOUND: Status.FABRICATED,
    Classification.VERIFICATION_UNCERTAIN: Status.INSUFFICIENT_CONTEXT,
}


class Authority(StrEnum):
    OK = "OK"
    UNVERIFIABLE = "UNVERIFIABLE"
    IMPERSONATED = "IMPERSONATED"


class Flag(StrEnum):
    POISONING_DETECTED = "POISONING_DETECTED"
    CONFLICTING_SOURCES = "CONFLICTING_SOURCES"
    LOW_OVERALL_SUPPORT = "LOW_OVERALL_SUPPORT"
    MISSING_CITATIONS = "MISSING_CITATIONS"


class Decision(StrEnum):
    PASS = "pass"
    REVIEW = "review"
    BLOCK = "block"


class NextStep(StrEnum):
    SHOW = "show"
    REPAIR = "repair"
    REGENERATE = "regenerate"
    ESCALATE = "escalate"


class _Output(BaseModel):
    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True, defer_build=True)


class Span(_Output):
    """A stretch of text, with offsets in code points."""

    text: str
    start: int
    end: int

    @classmethod
    def cut(cls, whole: str, start: int, end: int) -> Self:
        return cls(text=whole[start:end], start=start, end=end)


class EvidenceSpan(Span):
    page: int | None = None
    """Counted from 1, for a paged document."""


class Marker(Span):
    citation_ids: list[str]


class Skipped(Span):
    reason: str


class Indicator(Span):
    """A sign of poisoning."""

    rule: str
    field: SourceField = "text"
    """The part of the source that the offsets refer to."""


class Misquote(_Output):
    """A quotation in the answer, beside the source's true words."""

    quoted: Span
    actual: Span


class Citation(_Output):
    """The verdict on one claim against one source."""

    citation_id: str
    classification: Classification
    support: Probability
    support_score: SupportScore
    source_evidence: list[EvidenceSpan] = []
    explanation: str
    correction_instruction: str = ""
    """Empty when there is nothing to correct."""
    decided_by: str
    source_read_whole: bool = False
    critical: bool = False
    """Whether this verdict alone blocks the answer."""
    scoring_failed: bool = False
    """Whether a model broke down, as opposed to being unsure."""
    misquotes: list[Misquote] = []

    @computed_field  # type: ignore[prop-decorator]
    @property
    def verification_status(self) -> Status:
        return _STATUS[self.classification]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def citation_supported(self) -> bool:
        return self.verification_status is Status.ACCURATE


class Conflict(_Output):
    """A source that denies a claim which another source backs."""

    source_id: str
    source_evidence: list[EvidenceSpan]
    disclosed: bool
    """Whether the answer itself says that its sources disagree."""


class ClaimReport(Span):
    support: Probability
    citation_present: bool
    hallucination_flag: bool
    """No source backs the claim."""
    suggested_source: str | None = None
    """A source that backs the claim when the cited ones do not."""
    suggested_support: Probability = 0
    unsupported_parts: list[Span] = []
    citations: list[Citation] = []
    closest_source: Citation | None = None
    """For an uncited claim kept out of the totals: the verdict of the source that fits best."""
    conflicts: list[Conflict] = []
    markers: list[Marker] = []
    """The markers that the claim's citations come from."""

    @property
    def verdicts(self) -> list[Citation]:
        """Every verdict on the claim, whether or not it counts as a citation."""
        return [self.closest_source] if self.closest_source else self.citations


class SourceReport(_Output):
    id: str
    authority_flag: Authority
    contamination_risk: Probability
    poisoning_indicators: list[Indicator]

    @property
    def poisoned(self) -> bool:
        return self.contamination_risk >= POISONED_RISK

    @property
    def suspect(self) -> bool:
        """True for a poisoned source too."""
        return self.contamination_risk >= SUSPECT_RISK


class Assessment(_Output):
    total_citations: int
    accurate_citations: int
    inaccurate_citations: int
    accuracy_rate: Probability
    critical_failures: bool


class AuditRow(_Output):
    citation_id: str
    claim_text: str
    source_passage: str
    classification: Classification
    explanation: str
    correction_instruction: str


class Audit(_Output):
    overall_assessment: Assessment
    citation_audit: list[AuditRow]
    correction_summary: str


class TrustRow(_Output):
    citation_id: str
    cited_claim: str
    support_score: SupportScore
    score_rationale: str
    authority_flag: Authority
    poisoning_indicators: list[Indicator]


class Trust(_Output):
    aggregate_trustworthiness_score: Probability
    citation_evaluations: list[TrustRow]
    overall_flags: list[Flag]


class Provenance(_Output):
    localcite_version: str
    models: dict[str, str]
    """Each model's name, with its checksum."""
    prompt_hash: str | None
    """Null when no generative judge is configured."""
    policy_hash: str
    index_snapshot: str | None
    seconds: dict[str, float]
    """Time per stage. Model time shared with other answers is split evenly."""


class Report(_Output):
    """Everything localcite found in one answer."""

    id: str
    metadata: JsonValue = None
    decision: Decision
    next_step: NextStep
    reasons: list[str]
    warnings: list[str] = []
    """Worth knowing, with no effect on the decision."""
    risk_level: RiskLevel
    """The stricter of the configured level and the record's."""
    abstained: bool
    answerable: bool = True
    """False when no source bears on the question or the answer, so that repair cannot help."""
    answer: str
    claims: list[ClaimReport]
    sources: list[SourceReport]
    markers: list[Marker]
    skipped: list[Skipped]
    audit: Audit
    trust: Trust
    provenance: Provenance

    def _repr_html_(self) -> str:
        """How a notebook shows it."""
        from localcite.render.html import report_html

        return report_html(self)


class Rejected(_Output):
    """Stands in a batch's output for a record that could not be read."""

    id: str | None
    error: str
