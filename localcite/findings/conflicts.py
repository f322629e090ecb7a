"""Finds sources that deny a backed claim, and tells whether the answer owns up to them."""

import re
from collections.abc import Sequence

from localcite.claims import Claim, Reason
from localcite.findings.dossier import Dossier, Exhibit
from localcite.findings.rounds import Asking
from localcite.judges.protocol import Judgement
from localcite.prepass.figures import compare_figures
from localcite.report import Citation, ClaimReport, Conflict, EvidenceSpan, Skipped
from localcite.text import WORD, stem, terms

_SHORTLIST = 3
_NEAR_RESTATEMENT = 0.6
_NEARBY_CHARACTERS = 300
_SUBJECT = re.compile(r"\b(?:for|of|in|at|on|to|from|by) (?:the |an? )?(\w+)|(\b[A-Z]\w+)")
_DENIAL = re.compile(r"\b(?:not|no|never|cannot|false|untrue|myth)\b|n['’]t\b", re.IGNORECASE)


def find_conflicts(
    claim: Claim, verdicts: Sequence[Citation], dossier: Dossier
) -> Asking[list[Conflict]]:
    """Sources not yet heard that nearly restate a backed claim, yet deny it."""
    heard = {verdict.citation_id for verdict in verdicts}
    backer = next(dossier.exhibits[x.citation_id] for x in verdicts if x.citation_supported)
    wanted = {term for term in terms(claim.statement) if not term[0].isdigit()}
    subjects = {stem(one or two) for one, two in _SUBJECT.findall(claim.statement)} & wanted
    asked = f"{dossier.case.question} {claim.statement}"
    conflicts: list[Conflict] = []
    suspects: list[Exhibit] = []
    for exhibit in dossier.witnesses:
        if exhibit.id in heard or exhibit.index.coverage(wanted) < _NEAR_RESTATEMENT:
            continue
        passage, share = exhibit.index.closest(wanted)
        if not passage or share < _NEAR_RESTATEMENT or _titled_apart(backer, exhibit, asked):
            continue
        figures = compare_figures(claim.statement, [passage.reading])
        missing = wanted - set(terms(passage.reading))
        negated = bool(_DENIAL.search(passage.reading)) != bool(_DENIAL.search(claim.statement))
        # A passage about other people or things may well say something else.
        same_subject = len(missing) <= 1 and not missing & subjects and not figures.absent
        if figures.conflict and not exhibit.quotes.verbatim(claim.statement):
            conflicts.append(conflict_with(exhibit.id, exhibit.cut([passage])))
        elif same_subject and negated:
            suspects.insert(0, exhibit)
        elif same_subject and missing:
            suspects.append(exhibit)
    suspects = suspects[:_SHORTLIST]
    results = yield [dossier.inquiry(claim, [exhibit]) for exhibit in suspects]
    sure = dossier.policy.confident_contradiction
    return conflicts + [
        conflict_with(exhibit.id, exhibit.cut(result.evidence[:1]))
        for exhibit, result in zip(suspects, results, strict=True)
        if isinstance(result, Judgement) and result.contradiction >= sure
    ]


def conflict_with(source_id: str, evidence: list[EvidenceSpan]) -> Conflict:
    return Conflict(source_id=source_id, source_evidence=evidence, disclosed=False)


def _titled_apart(backer: Exhibit, other: Exhibit, asked: str) -> bool:
    """Whether the backer's title names what was asked about, and the other source never does."""
    if not (backer.source.title and other.source.title):
        return False
    named = set(WORD.findall(backer.source.title)) & set(WORD.findall(asked))
    unnamed = named - set(WORD.findall(other.source.title))
    return any(stem(word) not in other.index.postings for word in unnamed if not word.islower())


def with_disclosures(claims: list[ClaimReport], skipped: Sequence[Skipped]) -> list[ClaimReport]:
    """A conflict is disclosed if the answer says so beside the claim, or gives both sides."""
    admissions = [span for span in skipped if span.reason == Reason.DISCLOSURE]
    sides = {
        (verdict.citation_id, conflict.source_id)
        for claim in claims
        for conflict in claim.conflicts
        for verdict in claim.verdicts
        if verdict.citation_supported
    }

    def is_disclosed(conflict: Conflict, claim: ClaimReport) -> bool:
        gaps = (max(span.start - claim.end, claim.start - span.end) for span in admissions)
        return any(gap <= _NEARBY_CHARACTERS for gap in gaps) or any(
            (conflict.source_id, verdict.citation_id) in sides for verdict in claim.verdicts
        )

    def marked(claim: ClaimReport) -> ClaimReport:
        conflicts = [
            conflict.model_copy(update={"disclosed": is_disclosed(conflict, claim)})
            for conflict in claim.conflicts
        ]
        return claim.model_copy(update={"conflicts": conflicts}) if conflicts else claim

    return [marked(claim) for claim in claims]
