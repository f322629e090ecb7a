"""Cuts an answer and its sources into marked pieces.

A browser counts UTF-16 units where a report counts code points, so no offset ever reaches one.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from localcite.case import Case, Source
from localcite.report import Misquote, Report, SourceReport, Span
from localcite.text import WORD

Tag = int | str
"""The index of a claim, or the name of a style."""
Mark = tuple[int, int, Tag]


class Piece(NamedTuple):
    text: str
    claims: list[int]
    styles: list[str]


@dataclass(frozen=True)
class MarkedSource:
    report: SourceReport
    given: Source | None
    """None when there is only the report, which holds no more of a source than its excerpts."""
    stretches: list[list[Piece]]


def pieces(text: str, marks: Iterable[Mark], offset: int = 0) -> list[Piece]:
    """Cut the text wherever a mark starts or ends. Marks may overlap; `text` starts at `offset`."""
    changes: dict[int, Counter[Tag]] = defaultdict(Counter)
    for start, end, tag in marks:
        changes[start - offset][tag] += 1
        changes[end - offset][tag] -= 1
    active: Counter[Tag] = Counter()
    cut = []
    for start, end in pairwise(sorted({0, len(text), *changes})):
        active += changes[start]
        claims = sorted(tag for tag in active if isinstance(tag, int))
        styles = sorted(tag for tag in active if isinstance(tag, str))
        cut.append(Piece(text[start:end], claims, styles))
    return cut


def marked_answer(report: Report) -> list[tuple[int | None, list[Piece]]]:
    """The answer in runs, each with the index of the claim that it is, if any."""
    marks: list[Mark] = [(marker.start, marker.end, "marker") for marker in report.markers]
    for index, claim in enumerate(report.claims):
        marks.append((claim.start, claim.end, index))
        marks += [(part.start, part.end, "unbacked") for part in claim.unsupported_parts]
    runs = groupby(pieces(report.answer, marks), lambda piece: max(piece.claims, default=None))
    return [(index, list(run)) for index, run in runs]


def marked_sources(report: Report, case: Case | None) -> list[MarkedSource]:
    """Each source, marked with its planted instructions and the claims it is evidence for."""
    found: dict[str, list[tuple[Span, Tag]]] = defaultdict(list)
    for index, claim in enumerate(report.claims):
        evidence = [(each.citation_id, each.source_evidence) for each in claim.verdicts]
        evidence += [(each.source_id, each.source_evidence) for each in claim.conflicts]
        for source_id, passages in evidence:
            found[source_id] += [(span, index) for span in passages]
    given = {source.id: source for source in case.sources} if case else {}
    marked = []
    for source in report.sources:
        planted = [
            (each, "planted") for each in source.poisoning_indicators if each.field == "text"
        ]
        spans, whole = [*found[source.id], *planted], given.get(source.id)
        stretches = [pieces(whole.text, _marks(spans))] if whole else list(_excerpts(spans))
        marked.append(MarkedSource(source, whole, stretches))
    return marked


def word_diff(misquote: Misquote) -> tuple[list[Piece], list[Piece]]:
    """The quotation and the source's words, each with what the other lacks marked as changed."""
    texts = misquote.quoted.text, misquote.actual.text
    words = [list(WORD.finditer(text)) for text in texts]
    quoted, actual = ([word[0].casefold() for word in side] for side in words)
    marks: tuple[list[Mark], list[Mark]] = [], []
    for edit in Levenshtein.opcodes(quoted, actual):
        runs = words[0][edit.src_start : edit.src_end], words[1][edit.dest_start : edit.dest_end]
        for side, run in zip(marks, runs, strict=True):
            if run and edit.tag != "equal":
                side.append((run[0].start(), run[-1].end(), "changed"))
    return pieces(texts[0], marks[0]), pieces(texts[1], marks[1])


def _marks(spans: Iterable[tuple[Span, Tag]]) -> list[Mark]:
    return [(span.start, span.end, tag) for span, tag in spans]


def _excerpts(spans: list[tuple[Span, Tag]]) -> Iterator[list[Piece]]:
    """What the spans show of their source, with those that overlap joined."""
    start, text = 0, ""
    joined: list[tuple[Span, Tag]] = []
    for span, tag in sorted(spans, key=lambda pair: pair[0].start):
        if joined and span.start > start + len(text):
            yield pieces(text, _marks(joined), start)
            joined = []
        if not joined:
            start, text = span.start, ""
        text += span.text[start + len(text) - span.start :]
        joined.append((span, tag))
    if joined:
        yield pieces(text, _marks(joined), start)
