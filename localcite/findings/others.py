"""Looks beyond a claim's citations for a source that backs it."""

from collections.abc import Collection

from localcite.claims import Claim
from localcite.findings.cited import hear
from localcite.findings.dossier import Dossier, Exhibit, lacking
from localcite.findings.rounds import Asking
from localcite.report import Citation
from localcite.text import terms

_SHORTLIST = 2
_JOINT_SOURCES = 4
_LIKELY_BACKER = 0.5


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
    """The verdict of a source that backs the claim, or else of the one that fits it best."""
    ranked = by_fit(claim, dossier.exhibits.values())
    if not ranked:
        return None
    witnesses = [each for each in ranked if each.is_witness]
    for ids in dict.fromkeys([_ids(witnesses[:1]), _ids(_complementary(claim, witnesses))]):
        hearing = yield from hear(claim, ids, dossier)
        if backers := [each for each in hearing.citations if each.citation_supported]:
            return backers[0]
    if backer := (yield from find_backer(claim, _ids(witnesses[:1]), dossier)):
        return backer
    # A quotation is fabricated only if no source has it, and those that do rank first.
    return (yield from hear(claim, _ids(ranked[:1]), dossier)).citations[0]


def _complementary(claim: Claim, ranked: list[Exhibit]) -> list[Exhibit]:
    """The best source, and those that add words of the claim to it."""
    wanted = set(terms(claim.statement))
    chosen = ranked[:1]
    for exhibit in ranked[1:]:
        if len(chosen) < _JOINT_SOURCES and exhibit.index.coverage(lacking(wanted, chosen)):
            chosen.append(exhibit)
    return chosen


def _ids(exhibits: list[Exhibit]) -> tuple[str, ...]:
    return tuple(exhibit.id for exhibit in exhibits)
