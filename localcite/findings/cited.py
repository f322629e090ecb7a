"""Judges a claim against the sources that it cites: each alone, then together."""

from collections.abc import Sequence
from dataclasses import dataclass

from localcite.claims import Claim
from localcite.findings.dossier import Dossier, Exhibit, lacking
from localcite.findings.final import check_quotations, not_found, settle
from localcite.findings.parts import as_statement, backed_phrases
from localcite.findings.rounds import Asking, Result
from localcite.findings.verdicts import Verdicts
from localcite.judges.protocol import Judgement, Unjudged
from localcite.report import Citation, Classification
from localcite.text import terms

_PHRASES_TRIED = 2
_ABOUT_THE_WHOLE_CLAIM = 0.7


@dataclass(frozen=True)
class Hearing:
    citations: list[Citation]
    support: float

    @property
    def backed(self) -> bool:
        return any(citation.citation_supported for citation in self.citations)


def hear(claim: Claim, ids: Sequence[str], dossier: Dossier) -> Asking[Hearing]:
    cited = [dossier.exhibits[each] for each in ids if each in dossier.exhibits]
    quotations = check_quotations(claim, cited, by_marker=tuple(ids) == claim.citation_ids)
    verdicts = {each: not_found(each) for each in ids if each not in dossier.exhibits}
    open_questions = []
    for exhibit in cited:
        if verdict := settle(claim, exhibit, quotations, dossier):
            verdicts[exhibit.id] = verdict
        else:
            open_questions.append(Verdicts(claim, exhibit, quotations, dossier.policy))

    alone = yield [dossier.inquiry(claim, [each.exhibit]) for each in open_questions]
    pairs = list(zip(open_questions, alone, strict=True))
    verdicts |= {each.exhibit.id: each.of(result) for each, result in pairs}
    backing = [result for result in alone if _backs(result, dossier)]
    considered, together = alone, []
    if not backing and len(pairs) > 1:
        together = [each.exhibit for each in open_questions]
        [joint] = yield [dossier.inquiry(claim, together)]
        considered = [*alone, joint]
        backing = [joint] if _backs(joint, dossier) else []
        if isinstance(joint, Unjudged):
            verdicts |= {each.exhibit.id: each.of(joint) for each in open_questions}

    whole = max(backing, key=lambda result: result.support, default=None)
    if isinstance(whole, Judgement):
        for each, result in pairs:
            if isinstance(result, Judgement) and not _backs(result, dossier):
                verdicts[each.exhibit.id] = yield from _share(
                    each, result, whole, together, dossier
                )
    support = max((result.support for result in considered), default=0.0)
    return Hearing([verdicts[each] for each in ids], support)


def _backs(result: Result, dossier: Dossier) -> bool:
    return isinstance(result, Judgement) and result.support >= dossier.policy.support_cut


def _share(
    source: Verdicts, own: Judgement, whole: Judgement, together: list[Exhibit], dossier: Dossier
) -> Asking[Citation]:
    """The verdict for one that falls short alone, of several sources that fully back a claim."""
    claim, exhibit, verdict = source.claim, source.exhibit, source.of(own)
    wanted = set(terms(claim.statement))
    denies = verdict.classification is Classification.CONTEXT_CONTRADICTION
    if verdict.critical and exhibit.index.closest(wanted)[1] >= _ABOUT_THE_WHOLE_CLAIM:
        return verdict
    if any(each.found_in(exhibit.id) for each in source.quotations):
        return source.backs_a_part(whole, own)
    if together and (yield from _is_needed(claim, exhibit, together, dossier)):
        return source.backs_a_part(whole, own)
    phrases = backed_phrases(claim.statement, exhibit)[:_PHRASES_TRIED]
    parts = [as_statement(phrase, claim.statement) for phrase in phrases]
    results = yield [dossier.inquiry(claim, [exhibit], part) for part in parts]
    for result in results:
        if _backs(result, dossier) and not verdict.critical:
            return source.backs_a_part(whole, result)
    if denies or verdict.classification is not Classification.UNSUPPORTED_CLAIM:
        return verdict
    failure = next((each for each in results if isinstance(each, Unjudged)), None)
    return source.of(failure) if failure else source.padding(own)


def _is_needed(
    claim: Claim, exhibit: Exhibit, together: list[Exhibit], dossier: Dossier
) -> Asking[bool]:
    """Whether it supplies words of the claim, and the others do not back the claim without it."""
    others = [other for other in together if other is not exhibit]
    if not exhibit.index.coverage(lacking(set(terms(claim.statement)), others)):
        return False
    [rest] = yield [dossier.inquiry(claim, others)]
    return isinstance(rest, Judgement) and not _backs(rest, dossier)
