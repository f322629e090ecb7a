"""What is wrong with an answer: in words for a generator, or marked in the answer for a reader."""

from localcite.gate.editing import NOT_FOUND, REMOVED, cited_ids, edited
from localcite.report import ClaimReport, Classification, Report

NO_ANSWER = "No answer found in the sources."
NOTHING_LEFT = "No answer could be verified."

_FALSE = (Classification.FABRICATED_QUOTE, Classification.CONTEXT_CONTRADICTION)


def errors(report: Report) -> list[str]:
    """One line for each thing that must change before the answer passes as fully cited."""
    return [f'"{claim.text}": {error}' for claim in report.claims for error in _errors(claim)]


def is_verified(claim: ClaimReport) -> bool:
    """Whether what it cites backs it (any source, if it cites none), with no denial hidden."""
    if any(not conflict.disclosed for conflict in claim.conflicts):
        return False
    if claim.citation_present:
        return any(citation.citation_supported for citation in claim.citations)
    return not claim.hallucination_flag


def fallback(report: Report, *, citations_required: bool) -> str:
    """Keep verified claims, remove false ones and mark the rest. It never looks fully cited."""
    wanted: dict[int, list[str]] = {}
    removed = []
    for index, claim in enumerate(report.claims):
        cited = cited_ids(claim)
        accurate = [each.citation_id for each in claim.citations if each.citation_supported]
        if _is_false(claim):
            removed.append(index)
        elif not is_verified(claim) or (citations_required and not cited):
            wanted[index] = [NOT_FOUND]
        elif cited and accurate != cited:
            wanted[index] = [*accurate, NOT_FOUND]
    if len(removed) == len(report.claims):
        return NOTHING_LEFT
    text = edited(report, wanted, removed=removed)
    return text if NOT_FOUND in text or REMOVED in text else f"{text}\n\n{NOT_FOUND}"


def _is_false(claim: ClaimReport) -> bool:
    if any(verdict.citation_supported for verdict in claim.verdicts):
        return False
    found = {verdict.classification for verdict in claim.verdicts}
    invented = claim.hallucination_flag and found == {Classification.CITATION_NOT_FOUND}
    return invented or not found.isdisjoint(_FALSE)


def _errors(claim: ClaimReport) -> list[str]:
    found = [
        f"[Source: {each.citation_id}] {each.classification}. {each.explanation} "
        f"{each.correction_instruction}".strip()
        for each in claim.verdicts
        if not each.citation_supported
    ]
    if not claim.citation_present:
        found.append("It cites no source that backs it.")
    return found + [
        f"Source {conflict.source_id} says otherwise. Say that the sources disagree."
        for conflict in claim.conflicts
        if not conflict.disclosed
    ]
