"""All that is found about one claim."""

from collections.abc import Sequence

from localcite.claims import Claim
from localcite.findings.cited import hear
from localcite.findings.conflicts import conflict_with, find_conflicts
from localcite.findings.dossier import Dossier
from localcite.findings.others import find_backer, hear_uncited
from localcite.findings.parts import unsupported_parts
from localcite.findings.rounds import Asking
from localcite.findings.verdicts import ON_TOPIC
from localcite.report import Authority, Citation, ClaimReport, Classification, Span
from localcite.text import terms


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
    conflicts = (yield from find_conflicts(claim, citations, dossier)) if backed else []
    if backed or backer:
        conflicts += [
            conflict_with(each.citation_id, each.source_evidence)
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
        suggested_support=backer.support if backer else 0,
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
        suggested_support=closest.support if closest and backer is not None else 0,
        unsupported_parts=_wanting(claim, verdicts, dossier),
        citations=verdicts if dossier.cites_nothing else [],
        closest_source=None if dossier.cites_nothing else closest,
        conflicts=[] if backer is None else (yield from find_conflicts(claim, verdicts, dossier)),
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
