"""Verdicts that need no model, and that no model can overturn."""

from collections.abc import Sequence
from dataclasses import dataclass

from localcite.claims import Claim
from localcite.findings.dossier import Dossier, Exhibit
from localcite.findings.phrasing import quoted
from localcite.judges.reading import read
from localcite.prepass.figures.reading import figures_in
from localcite.prepass.quotes import QuoteCheck, QuoteMatch
from localcite.report import Citation, Classification, Misquote, Span
from localcite.text import terms

_FOUND = (QuoteMatch.EXACT, QuoteMatch.INFLECTED)
_GAP_WITHIN_MARKERS = 5


@dataclass(frozen=True)
class Quotation:
    """A quotation, checked against each source that it is attributed to."""

    span: Span
    checks: dict[str, QuoteCheck]
    unreadable: bool
    """One of those sources has no text, so the words may be there."""

    def found_in(self, source_id: str) -> bool:
        return source_id in self.checks and self.checks[source_id].match in _FOUND

    @property
    def found(self) -> bool:
        return any(map(self.found_in, self.checks))


def check_quotations(claim: Claim, cited: Sequence[Exhibit], by_marker: bool) -> list[Quotation]:
    quotations = []
    for span in claim.quotations:
        ids = _ids_after(span, claim) if by_marker else set()
        owners = [exhibit for exhibit in cited if exhibit.id in ids or not ids]
        checks = {owner.id: owner.quotes.check(span.text) for owner in owners if not owner.empty}
        quotations.append(Quotation(span, checks, any(owner.empty for owner in owners)))
    return quotations


def _ids_after(quotation: Span, claim: Claim) -> set[str]:
    """The ids in the first run of markers after a quotation."""
    ids: set[str] = set()
    end = None
    for marker in claim.markers:
        if end is not None and marker.start - end > _GAP_WITHIN_MARKERS:
            break
        if marker.start >= quotation.end:
            ids.update(marker.citation_ids)
            end = marker.end
    return ids


def not_found(source_id: str) -> Citation:
    return _final(
        source_id,
        Classification.CITATION_NOT_FOUND,
        "ids",
        f"No source has the id {quoted(source_id)}.",
        "Cite one of the given sources that backs the claim, or remove the claim.",
    )


def settle(
    claim: Claim, exhibit: Exhibit, quotations: Sequence[Quotation], dossier: Dossier
) -> Citation | None:
    """The verdict, if the pre-pass can give it."""
    if exhibit.empty:
        verdict: Citation | None = _withheld(
            exhibit,
            "ids",
            exhibit.source.why_empty or "The source has no text, so the claim cannot be checked.",
            "Supply the source's text, or cite another source.",
        )
    else:
        verdict = _fabricated(exhibit, quotations) or _conflicting_figure(claim, exhibit, dossier)
    if not exhibit.report.poisoned:
        return verdict
    rules = dict.fromkeys(indicator.rule for indicator in exhibit.report.poisoning_indicators)
    verdict = verdict or _withheld(
        exhibit,
        "poisoning",
        f"The source tries to instruct a model ({', '.join(rules)}), so it cannot back a claim.",
        "Take the source out of the index, and cite another.",
    )
    return verdict.model_copy(update={"support_score": 1, "critical": True})


def misquotes(exhibit: Exhibit, quotations: Sequence[Quotation]) -> list[Misquote]:
    """The quotations that this source has in other words, unless another has them exactly."""
    return [
        Misquote(quoted=quotation.span, actual=check.span)
        for quotation in quotations
        if (check := quotation.checks.get(exhibit.id))
        and check.span
        and (check.match is QuoteMatch.INFLECTED or not quotation.found)
        and not any(each.match is QuoteMatch.EXACT for each in quotation.checks.values())
    ]


def _fabricated(exhibit: Exhibit, quotations: Sequence[Quotation]) -> Citation | None:
    missing = [each for each in quotations if exhibit.id in each.checks and not each.found]
    if not missing:
        return None
    quotation, check = missing[0], missing[0].checks[exhibit.id]
    explanation = f"The source does not contain the words {quoted(quotation.span.text)}."
    if all(each.unreadable for each in missing):
        explanation += " The other cited source has no text to search."
        return _withheld(exhibit, "quotes", explanation, "Supply the missing source's text.")
    correction = "Remove the quotation, or replace it with words that the source does contain."
    if check.span:
        explanation = f"The source's words differ: {check.difference}."
        correction = f"Quote the source's own words: {quoted(check.span.text, 400)}."
    verdict = _final(exhibit.id, Classification.FABRICATED_QUOTE, "quotes", explanation, correction)
    nearest = check.span or exhibit.index.closest(set(terms(quotation.span.text)))[0]
    return verdict.model_copy(
        update={
            "source_evidence": exhibit.cut([nearest] if nearest else []),
            "misquotes": misquotes(exhibit, quotations),
            "source_read_whole": True,
        }
    )


def _conflicting_figure(claim: Claim, exhibit: Exhibit, dossier: Dossier) -> Citation | None:
    if not figures_in(claim.statement):
        return None
    reading = read(dossier.inquiry(claim, [exhibit]))
    if not (conflict := reading.figures.conflict):
        return None
    verdict = _final(
        exhibit.id,
        Classification.CONTEXT_CONTRADICTION,
        "figures",
        f"The claim says {conflict.claimed}, the source says {conflict.actual}.",
        f"Change {conflict.claimed} to {conflict.actual}.",
    )
    return verdict.model_copy(
        update={
            "source_evidence": exhibit.cut([reading.evidence.passages[conflict.passage]]),
            "source_read_whole": reading.evidence.whole,
        }
    )


def _final(
    source_id: str, classification: Classification, rule: str, explanation: str, correction: str
) -> Citation:
    return Citation(
        citation_id=source_id,
        classification=classification,
        support=0,
        support_score=2,
        explanation=explanation,
        correction_instruction=correction,
        decided_by=f"prepass:{rule}",
        critical=True,
    )


def _withheld(exhibit: Exhibit, rule: str, explanation: str, correction: str) -> Citation:
    verdict = _final(
        exhibit.id, Classification.VERIFICATION_UNCERTAIN, rule, explanation, correction
    )
    return verdict.model_copy(update={"support_score": 3, "critical": False})
