"""Claims in the making: the caller's own, the markers they borrow, and the final result."""

import itertools
import re
from dataclasses import dataclass

from localcite.case import Case
from localcite.claims.ids import SourceIds, unique
from localcite.claims.markers import Mark, limit_citations
from localcite.claims.prose import Prose
from localcite.claims.skipping import Reason
from localcite.claims.types import Claim, SplitAnswer
from localcite.errors import InputError
from localcite.report import Marker, Skipped, Span
from localcite.text import trimmed


@dataclass
class Draft:
    start: int
    end: int
    statement: str
    marks: list[Mark]
    paragraph: int
    context: str = ""
    ids: tuple[str, ...] = ()
    """Its own ids that no marker in it shows."""
    lent: tuple[str, ...] = ()
    """The ids it borrows if it has none of its own."""
    given: bool = False


def locate_given(case: Case, prose: Prose, sources: SourceIds) -> list[Draft]:
    """Find the caller's claims in the answer, in order."""
    drafts, done = [], 0
    claims_only = case.answer == "\n".join(claim.text for claim in case.claims)
    for index, claim in enumerate(case.claims):
        text = claim.text.strip()
        start = case.answer.find(text, done)
        if start < 0:
            place = f" after claims[{index - 1}]" if text in case.answer else ""
            raise InputError(f"claims[{index}].text: not found in the answer{place}")
        done = start + len(text)
        words = re.sub(r"^(?:[-*+•>]|#+|\d{1,2}[.)]) ", "", prose.plain(start, done))
        ids = unique(sources.find(name) or [name] for name in claim.citation_ids)
        marks = prose.marks_in(start, done)
        if ids and claims_only:
            # No reader sees this text, so a stray "[19]" in it is not a citation.
            marks = [mark for mark in marks if set(mark.ids) <= set(ids)]
        drafts.append(Draft(start, done, words, marks, -1 - index, claim.context, ids, given=True))
    return drafts


def lend_markers(drafts: list[Draft], prose: Prose) -> None:
    """Within a paragraph, an opening marker reaches forward and any other reaches back."""
    for _, group in itertools.groupby(drafts, key=lambda draft: draft.paragraph):
        waiting: list[Draft] = []
        reaching: tuple[str, ...] = ()
        for draft in group:
            if draft.marks:
                ids = unique(mark.ids for mark in draft.marks)
                for earlier in waiting:
                    earlier.lent = ids or earlier.lent
                first = draft.marks[0]
                opens = (
                    prose.precedes_claim(first)
                    and draft.end - first.end > first.start - draft.start
                )
                waiting, reaching = [], ids if opens else ()
            elif reaching:
                draft.lent = reaching
            else:
                waiting.append(draft)


def assemble(
    prose: Prose, drafts: list[Draft], skips: list[tuple[int, int, Reason]]
) -> SplitAnswer:
    """Build the claims, and account for every character that they leave."""
    answer = prose.answer
    listed = {
        mark
        for start, end, reason in skips
        if reason is Reason.REFERENCES
        for mark in prose.marks_in(start, end)
    } - {mark for draft in drafts for mark in draft.marks}
    markers = {
        mark: Marker(
            text=answer[mark.start : mark.end],
            start=mark.start,
            end=mark.end,
            citation_ids=list(mark.ids),
        )
        for mark in prose.marks
        if mark not in listed
    }
    claims, citations = [], 0
    for draft in drafts:
        claims.append(_claim(prose, draft, markers))
        citations += len(claims[-1].citation_ids)
        limit_citations(citations)

    left = list(answer.replace("\0", "?"))
    for span in (*(claim.span for claim in claims), *markers.values()):
        left[span.start : span.end] = "\0" * (span.end - span.start)
    skipped = []
    for start, end, reason in skips:
        skipped += _uncovered(answer, "".join(left[start:end]), start, reason)
        left[start:end] = "\0" * (end - start)
    skipped += _uncovered(answer, "".join(left), 0, Reason.MARKUP)
    skipped.sort(key=lambda span: span.start)
    abstained = not claims and _abstains({reason for _, _, reason in skips})
    return SplitAnswer(claims, list(markers.values()), skipped, abstained)


def _claim(prose: Prose, draft: Draft, markers: dict[Mark, Marker]) -> Claim:
    own = unique([draft.ids, *(mark.ids for mark in draft.marks)])
    borrowed = bool(draft.lent) and not own and not draft.marks
    quotations = prose.quotations_in(draft.start, draft.end)
    return Claim(
        span=Span.cut(prose.answer, draft.start, draft.end),
        statement=draft.statement or prose.answer[draft.start : draft.end],
        context=draft.context,
        citation_ids=draft.lent if borrowed else own,
        markers=tuple(markers[mark] for mark in draft.marks),
        borrowed=borrowed,
        quotations=tuple(Span.cut(prose.answer, *bounds) for bounds in quotations),
        given=draft.given,
    )


def _uncovered(answer: str, left: str, offset: int, reason: Reason) -> list[Skipped]:
    runs = (run.span() for run in re.finditer("[^\0]+", left))
    spans = (trimmed(answer, offset + start, offset + end) for start, end in runs)
    return [
        Skipped(text=answer[start:end], start=start, end=end, reason=reason.value)
        for start, end in spans
        if start < end
    ]


def _abstains(reasons: set[Reason]) -> bool:
    if Reason.REFUSAL in reasons:
        return Reason.CODE not in reasons
    return reasons - {Reason.QUESTION, Reason.MARKUP} == {Reason.PLEASANTRY}
