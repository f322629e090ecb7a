"""Cut an answer into claims."""

import re

from localcite.case import Case
from localcite.claims.types import Claim, SplitAnswer
from localcite.report import Marker, Span
from localcite.text import sentence_spans

_MARKER = re.compile(r" ?\[(\w+(?:, ?\w+)*)\]")
_QUOTATION = re.compile(r'["“]((?:[^\s"“”]+ ){4,}[^\s"“”]+)["”]')


def split_answer(case: Case) -> SplitAnswer:
    """One claim per sentence, with the bracketed ids in it."""
    answer, claims = case.answer, []
    for start, end in sentence_spans(answer):
        markers = tuple(
            Marker(text=m[0], start=m.start(), end=m.end(), citation_ids=re.split(", ?", m[1]))
            for m in _MARKER.finditer(answer, start, end)
        )
        quoted = _QUOTATION.finditer(answer, start, end)
        claim = Claim(
            span=Span.cut(answer, start, end),
            statement=_MARKER.sub("", answer[start:end]),
            citation_ids=tuple(dict.fromkeys(i for m in markers for i in m.citation_ids)),
            markers=markers,
            quotations=tuple(Span.cut(answer, *match.span(1)) for match in quoted),
        )
        claims.append(claim)
    return SplitAnswer(claims, [m for claim in claims for m in claim.markers], [], abstained=False)
