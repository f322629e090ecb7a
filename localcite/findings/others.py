"""Looks beyond a claim's citations: for a source that backs it, and for one that denies it."""

import re
from collections.abc import Collection

from localcite.claims import Claim
from localcite.findings.cited import Hearing, hear
from localcite.findings.dossier import Dossier, Exhibit
from localcite.findings.rounds import Asking
from localcite.judges.protocol import Judgement
from localcite.prepass.figures import compare_figures
from localcite.report import Citation, Conflict, EvidenceSpan
from localcite.text import WORD, stem, terms

_SHORTLIST = 2
_JOINT_SOURCES = 4
_LIKELY_BACKER = 0.5
_NEAR_RESTATEMENT = 0.6
_SUBJECT = re.compile(r"\b(?:for|of|in|at|on|to|from|by) (?:the |an? )?(\w+)|(\b[A-Z]\w+)")


def by_fit(claim: Claim, exhibits: Collection[Exhibit]) -> list[Exhibit]:
    """Best first: those with the claim's quotations, then by its words, near together or not."""
    wanted = set(terms(claim.statement))

    def fit(exhibit: Exhibit) -> tuple[int, float]:
        quoted = sum(bool(exhibit.quotes.verbatim(each.text)) for each in claim.quotations)
        return quoted, exhibit.index.coverage(wanted) + exhibit.index.closest(wanted)[1]

    return sorted(exhibits, key=fit, reverse=True) if len(exhibits) > 1 else list(exhibits)


def find_backer(claim: Claim, heard: Collection[str], dossier: Dossier) -> Asking[Citation | None]:
    """The verdict of an uncited source that backs the claim, if a likely one does."""
    wanted = set(terms(claim.statement))
    likely = [
        each
        for each in dossier.witnesses
        if each.id not in heard and each.index.coverage(wanted) >= _LIKELY_BACKER
    ]
    for exhibit in by_fit(claim, likely)[:_SHORTLIST]:
        hearing = yield from hear(claim, [exhibit.id], dossier)
        if hearing.backed:
            return hearing.citations[0]
    return None


def hear_uncited(claim: Claim, dossier: Dossier) -> Asking[Citation | None]:
    """The verdict of the source that fits best, trying others and all together before giving up."""
    ranked = by_fit(claim, dossier.witnesses or dossier.exhibits.values())
    if not ranked:
        return None
    closest = yield from hear(claim, [ranked[0].id], dossier)
    if closest.backed or len(ranked) == 1 or closest.citations[0].scoring_failed:
        return closest.citations[0]
    joined = _complementary(claim, ranked)
    hearing: Hearing = closest
    if len(joined) > 1:
        hearing = yield from hear(claim, joined, dossier)
    backer = next((each for each in hearing.citations if each.citation_supported), None)
    return backer or (yield from find_backer(claim, joined, dossier)) or hearing.citations[0]


def _complementary(claim: Claim, ranked: list[Exhibit]) -> list[str]:
    """The best source, and those that add words of the claim to it."""
    lacking = set(terms(claim.statement))
    chosen: list[str] = []
    for exhibit in ranked:
        if not chosen or exhibit.index.coverage(lacking):
            chosen.append(exhibit.id)
            lacking = {term for term in lacking if term not in exhibit.index.postings}
    return chosen[:_JOINT_SOURCES]


def find_conflicts(
    claim: Claim, heard: Collection[str], dossier: Dossier
) -> Asking[list[Conflict]]:
    """Uncited sources that nearly restate a backed claim, yet deny it."""
    wanted = {term for term in terms(claim.statement) if not term[0].isdigit()}
    subjects = {stem(one or two) for one, two in _SUBJECT.findall(claim.statement)} & wanted
    conflicts, suspects = [], []
    for exhibit in dossier.witnesses:
        if exhibit.id in heard or exhibit.index.coverage(wanted) < _NEAR_RESTATEMENT:
            continue
        passage, share = exhibit.index.closest(wanted)
        if not passage or share < _NEAR_RESTATEMENT:
            continue
        figures = compare_figures(claim.statement, [passage.reading])
        missing = wanted - set(terms(passage.reading))
        # A passage about other people or things may well say something else.
        same_subject = len(missing) <= 1 and not missing & subjects and not figures.absent
        if figures.conflict and not exhibit.quotes.verbatim(claim.statement):
            conflicts.append(_conflict(exhibit, exhibit.cut([passage])))
        elif same_subject and WORD.findall(passage.reading) != WORD.findall(claim.statement):
            suspects.append(exhibit)
    suspects = suspects[:_SHORTLIST]
    results = yield [dossier.inquiry(claim, [exhibit]) for exhibit in suspects]
    sure = dossier.policy.confident_contradiction
    return conflicts + [
        _conflict(exhibit, exhibit.cut(result.evidence[:1]))
        for exhibit, result in zip(suspects, results, strict=True)
        if isinstance(result, Judgement) and result.contradiction >= sure
    ]


def _conflict(exhibit: Exhibit, evidence: list[EvidenceSpan]) -> Conflict:
    return Conflict(source_id=exhibit.id, source_evidence=evidence, disclosed=False)
