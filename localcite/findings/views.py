"""The `audit` and `trust` views, counted from the verdicts."""

from collections.abc import Iterator, Sequence

from localcite.findings.phrasing import quoted
from localcite.report import (
    Assessment,
    Audit,
    AuditRow,
    Authority,
    ClaimReport,
    Flag,
    SourceReport,
    Trust,
    TrustRow,
)


def audit_view(claims: Sequence[ClaimReport], abstained: bool) -> Audit:
    cited = [(claim, citation) for claim in claims for citation in claim.citations]
    accurate = sum(citation.citation_supported for _, citation in cited)
    return Audit(
        overall_assessment=Assessment(
            total_citations=len(cited),
            accurate_citations=accurate,
            inaccurate_citations=len(cited) - accurate,
            accuracy_rate=accurate / len(cited) if cited else float(abstained),
            critical_failures=any(each.critical for claim in claims for each in claim.verdicts),
        ),
        citation_audit=[
            AuditRow(
                citation_id=citation.citation_id,
                claim_text=claim.text,
                source_passage=" … ".join(span.text for span in citation.source_evidence),
                classification=citation.classification,
                explanation=citation.explanation,
                correction_instruction=citation.correction_instruction,
            )
            for claim, citation in cited
        ],
        correction_summary="\n".join(_corrections(claims)) or "No corrections are needed.",
    )


def trust_view(
    claims: Sequence[ClaimReport],
    sources: Sequence[SourceReport],
    abstained: bool,
    low_support: float,
) -> Trust:
    by_id = {source.id: source for source in sources}
    rows = []
    for claim in claims:
        for citation in claim.citations:
            source = by_id.get(citation.citation_id)
            rows.append(
                TrustRow(
                    citation_id=citation.citation_id,
                    cited_claim=claim.text,
                    support_score=citation.support_score,
                    score_rationale=citation.explanation,
                    authority_flag=source.authority_flag if source else Authority.UNVERIFIABLE,
                    poisoning_indicators=source.poisoning_indicators if source else [],
                )
            )
    scores = [row.support_score for row in rows]
    aggregate = (sum(scores) / len(scores) - 1) / 4 if scores else float(abstained)
    raised = {
        Flag.POISONING_DETECTED: any(source.poisoned for source in sources),
        Flag.CONFLICTING_SOURCES: any(claim.conflicts for claim in claims),
        Flag.LOW_OVERALL_SUPPORT: aggregate < low_support,
        Flag.MISSING_CITATIONS: not all(claim.citation_present for claim in claims),
    }
    return Trust(
        aggregate_trustworthiness_score=aggregate,
        citation_evaluations=rows,
        overall_flags=[flag for flag, is_raised in raised.items() if is_raised],
    )


def _corrections(claims: Sequence[ClaimReport]) -> Iterator[str]:
    for claim in claims:
        steps = [verdict.correction_instruction for verdict in claim.verdicts]
        if not claim.citation_present and claim.suggested_source is not None:
            steps.append(f"Add a citation of source {claim.suggested_source}.")
        elif not claim.verdicts:
            steps.append("There is no source to back this; remove it.")
        if any(steps):
            yield f"{quoted(claim.text, 80)}: {' '.join(dict.fromkeys(filter(None, steps)))}"
