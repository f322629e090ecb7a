"""Turns findings into a decision, with its reasons and the next step."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from localcite.case import RiskLevel
from localcite.report import (
    Audit,
    Authority,
    Citation,
    ClaimReport,
    Classification,
    Decision,
    NextStep,
    SourceReport,
)
from localcite.settings.policy import PolicySettings

_SIGN_OFF_SCORE = 0.75

_CRITICAL = {
    Classification.CITATION_NOT_FOUND: "{n} to a source that does not exist",
    Classification.FABRICATED_QUOTE: "{n} with a quotation that is not in the source",
    Classification.CONTEXT_CONTRADICTION: "{n} that the source contradicts",
}


def at_risk_level(policy: PolicySettings, asked: RiskLevel) -> PolicySettings:
    """The policy at the stricter of its own risk level and the record's."""
    level = max(policy.risk_level, asked, key=list(RiskLevel).index)
    if level is RiskLevel.STANDARD:
        return policy
    return policy.model_copy(
        update={
            "risk_level": level,
            "require_citations": True,
            "support_cut": max(policy.support_cut, policy.high_risk_support_cut),
            "min_citation_score": max(policy.min_citation_score, _SIGN_OFF_SCORE),
        }
    )


@dataclass(frozen=True)
class Findings:
    claims: Sequence[ClaimReport]
    sources: Sequence[SourceReport]
    audit: Audit
    abstained: bool
    answerable: bool

    @property
    def verdicts(self) -> list[Citation]:
        return [verdict for claim in self.claims for verdict in claim.verdicts]


def decide(findings: Findings, policy: PolicySettings) -> tuple[Decision, NextStep, list[str]]:
    reasons = [
        *_critical(findings),
        *_source_doubts(findings),
        *_claim_doubts(findings, policy),
    ]
    if policy.risk_level is RiskLevel.REGULATED:
        reasons.append("At regulated risk, nothing passes without a person.")
    if findings.audit.overall_assessment.critical_failures:
        return Decision.BLOCK, _next_step(findings, policy), reasons
    if reasons:
        return Decision.REVIEW, _next_step(findings, policy), reasons
    return Decision.PASS, NextStep.SHOW, []


def _critical(findings: Findings) -> Iterator[str]:
    counts = Counter(each.classification for each in findings.verdicts if each.critical)
    for classification, wording in _CRITICAL.items():
        if count := counts[classification]:
            yield wording.format(n=_counted(count, "citation")) + "."


def _source_doubts(findings: Findings) -> Iterator[str]:
    cited = {verdict.citation_id for verdict in findings.verdicts}
    for source in findings.sources:
        if source.poisoned:
            yield f"Source {source.id} is poisoned: it tries to instruct a model."
        elif source.suspect:
            yield f"Source {source.id} is suspect: it may hold a planted instruction."
        if source.id in cited and source.authority_flag is Authority.IMPERSONATED:
            yield f"Source {source.id} poses as a system message or as a trusted origin."
        elif source.id in cited and source.authority_flag is Authority.UNVERIFIABLE:
            yield f"Source {source.id} is unverifiable: it is empty, or not from a trusted origin."


def _claim_doubts(findings: Findings, policy: PolicySettings) -> Iterator[str]:
    claims, totals = findings.claims, findings.audit.overall_assessment
    if not claims and not findings.abstained:
        yield "The answer has nothing that could be checked, and is not a refusal."
    scores = [(each.support_score - 1) / 4 for claim in claims for each in claim.citations]
    if scores and (
        totals.accuracy_rate < policy.min_accuracy or min(scores) < policy.min_citation_score
    ):
        if totals.inaccurate_citations:
            yield f"{_counted(totals.inaccurate_citations, 'citation')} found not accurate."
        else:
            yield f"A citation scores {min(scores):.2f}, under {policy.min_citation_score:.2f}."
    if unbacked := sum(claim.hallucination_flag for claim in claims):
        yield f"No source was found to back {_counted(unbacked, 'claim')}."
    if uncertain := sum(map(_is_uncertain, findings.verdicts)):
        yield f"{_counted(uncertain, 'check')} could not be decided."
    if policy.require_citations and (uncited := sum(not x.citation_present for x in claims)):
        yield f"Citations are required, and missing from {_counted(uncited, 'claim')}."
    denying = (each.source_id for claim in claims for each in claim.conflicts if not each.disclosed)
    for source_id in dict.fromkeys(denying):
        yield f"Source {source_id} denies what another backs, and the answer does not say so."
    if not findings.answerable:
        yield "No source bears on the question or the answer."


def _next_step(findings: Findings, policy: PolicySettings) -> NextStep:
    faults = sum(not verdict.citation_supported for verdict in findings.verdicts)
    unmarked = policy.require_citations and not all(x.citation_present for x in findings.claims)
    needs_a_person = (
        any(source.suspect for source in findings.sources)
        or any(map(_is_uncertain, findings.verdicts))
        or not findings.answerable
    )
    if needs_a_person or not (faults or unmarked):
        return NextStep.ESCALATE
    return NextStep.REGENERATE if faults > policy.max_repairable_citations else NextStep.REPAIR


def _is_uncertain(verdict: Citation) -> bool:
    return verdict.classification is Classification.VERIFICATION_UNCERTAIN


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
