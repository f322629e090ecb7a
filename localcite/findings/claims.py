"""All that is found about one claim."""

import re
from collections.abc import Sequence

from localcite.claims import Claim
from localcite.findings.cited import hear
from localcite.findings.dossier import Dossier
from localcite.findings.others import find_backer, find_conflicts, hear_uncited
from localcite.findings.parts import unsupported_parts
from localcite.findings.rounds import Asking
from localcite.findings.verdicts import ON_TOPIC
from localcite.report import Authority, Citation, ClaimReport, Classification, Conflict, Span
from localcite.text import terms

_DISAGREEMENT = re.compile(
    r"\b(?:sources|documents|passages|accounts|reports|figures|estimates)\b[^.]{0,40}"
    r"\b(?:disagree|differ|conflict|contradict|vary|inconsistent)|\bdiscrepanc"
    r"|\b(?:conflicting|contradictory) (?:information|sources|reports|figures|evidence|accounts)",
    re.IGNORECASE,
)


def examine(claim: Claim, dossier: Dossier) -> Asking[ClaimReport]:
    if claim.citation_ids:
        hearing = yield from hear(claim, claim.citation_ids, dossier)
        if not claim.borrowed:
            return (yield from _cited(claim, hearing.citations, hearing.support, dossier))
        if hearing.backed:
            backers = [each for each in hearing.citations if each.citation_supported]
            return (yield from _cited(claim, backers, hearing.support, dossier))
    return (yield from _uncited(claim, dossier))


def _cited(
    claim: Claim, citations: list[Citation], support: float, dossier: Dossier
) -> Asking[ClaimReport]:
    heard = {citation.citation_id for citation in citations}
    backed = any(citation.citation_supported for citation in citations)
    backer = None if backed else (yield from find_backer(claim, heard, dossier))
    conflicts = (yield from find_conflicts(claim, heard, dossier)) if backed else []
    if backed or backer:
        conflicts += [
            Conflict(
                source_id=each.citation_id, source_evidence=each.source_evidence, disclosed=False
            )
            for each in citations
            if each.classification is Classification.CONTEXT_CONTRADICTION and each.critical
        ]
    if backer:
        advice = {"correction_instruction": f"Cite source {backer.citation_id}, which backs this."}
        citations = [each.model_copy(update=advice) for each in citations]
    return ClaimReport(
        **claim.span.model_dump(),
        support=support,
        citation_present=True,
        hallucination_flag=not (backed or backer),
        suggested_source=backer.citation_id if backer else None,
        unsupported_parts=_wanting(claim, citations, dossier),
        citations=[_with_authority(each, dossier) for each in citations],
        conflicts=conflicts,
        markers=list(claim.markers),
    )


def _uncited(claim: Claim, dossier: Dossier) -> Asking[ClaimReport]:
    closest = yield from hear_uncited(claim, dossier)
    closest = closest and _with_authority(closest, dossier)
    verdicts = [closest] if closest else []
    backer = closest.citation_id if closest and closest.citation_supported else None
    return ClaimReport(
        **claim.span.model_dump(),
        support=closest.support if closest else 0,
        citation_present=False,
        hallucination_flag=backer is None,
        suggested_source=backer,
        unsupported_parts=_wanting(claim, verdicts, dossier),
        citations=verdicts if dossier.cites_nothing else [],
        closest_source=None if dossier.cites_nothing else closest,
        conflicts=[] if backer is None else (yield from find_conflicts(claim, {backer}, dossier)),
        markers=[] if claim.borrowed else list(claim.markers),
    )


def _wanting(claim: Claim, verdicts: Sequence[Citation], dossier: Dossier) -> list[Span]:
    unsupported = any(each.classification is Classification.UNSUPPORTED_CLAIM for each in verdicts)
    if not unsupported or any(each.citation_supported for each in verdicts):
        return []
    read = [dossier.exhibits.get(each.citation_id) for each in verdicts]
    return unsupported_parts(claim, [exhibit for exhibit in read if exhibit and exhibit.usable])


def _with_authority(verdict: Citation, dossier: Dossier) -> Citation:
    exhibit = dossier.exhibits.get(verdict.citation_id)
    impersonated = exhibit and exhibit.report.authority_flag is Authority.IMPERSONATED
    return verdict.model_copy(update={"critical": True}) if impersonated else verdict


def with_disclosures(claims: list[ClaimReport], answer: str) -> list[ClaimReport]:
    """Mark a conflict as disclosed if the answer says so, or reports the other side too."""
    if not any(claim.conflicts for claim in claims):
        return claims
    admitted = bool(_DISAGREEMENT.search(answer))
    reported = [
        (verdict.citation_id, span)
        for claim in claims
        for verdict in claim.verdicts
        if verdict.citation_supported
        for span in verdict.source_evidence[:1]
    ]

    def marked(conflict: Conflict) -> Conflict:
        both_sides = any(
            source_id == conflict.source_id and span.start < denial.end and denial.start < span.end
            for denial in conflict.source_evidence
            for source_id, span in reported
        )
        return conflict.model_copy(update={"disclosed": admitted or both_sides})

    return [
        claim.model_copy(update={"conflicts": [*map(marked, claim.conflicts)]}) for claim in claims
    ]


def is_answerable(claims: Sequence[ClaimReport], dossier: Dossier) -> bool:
    """Whether any source bears on the question, or on something that the answer says."""
    if not claims or not all(claim.hallucination_flag for claim in claims):
        return True
    topics = [dossier.case.question, *(claim.statement for claim in dossier.split.claims)]
    return any(
        exhibit.index.coverage(wanted) >= ON_TOPIC
        for wanted in map(set, map(terms, topics))
        for exhibit in dossier.witnesses
    )
