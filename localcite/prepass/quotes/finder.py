"""Check quotations against one source."""

import enum
import functools
import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from localcite.prepass.quotes import edits
from localcite.prepass.quotes.alignment import Placement, Window
from localcite.prepass.quotes.edits import Quotation
from localcite.prepass.quotes.index import SourceIndex, skeleton
from localcite.prepass.quotes.wording import Difference, base_form, describe, differences
from localcite.prepass.quotes.words import Word, rejoin, words_in
from localcite.report import Span

_MIN_SHARED = 0.5
"""The share of a quotation's words that a passage must have to count as its original."""
_CHARACTERS_A_WORD = 8
_CUT_WORDS = 2
"""Words at a window's edge, which may be cut short or have lost their neighbour."""
_MAX_WORDS_READ = 100_000
"""For one quotation, however often the source repeats its words."""


class QuoteMatch(enum.StrEnum):
    EXACT = enum.auto()
    """Word for word, give or take typography, marked omissions and bracketed edits."""
    INFLECTED = enum.auto()
    """Differs only in articles, inflection or a trivial particle."""
    ALTERED = enum.auto()
    """Located, but the words differ."""
    ABSENT = enum.auto()


@dataclass(frozen=True, slots=True)
class QuoteCheck:
    match: QuoteMatch
    span: Span | None = None
    """The source's true words."""
    difference: str = ""


_Rank = tuple[int, int, int]
_NOT_FOUND = (0, 0, 0), QuoteCheck(QuoteMatch.ABSENT)
_MERIT = {QuoteMatch.ALTERED: 1, QuoteMatch.INFLECTED: 2, QuoteMatch.EXACT: 3}


class QuoteFinder:
    """Finds text in one source, which is indexed on first use."""

    def __init__(self, source_text: str) -> None:
        self._text = source_text

    @functools.cached_property
    def _index(self) -> SourceIndex:
        return SourceIndex(self._text)

    def verbatim(self, statement: str) -> Span | None:
        """Where the source has the whole statement word for word, give or take typography."""
        if not (letters := skeleton(statement)):
            return None
        for stretch in self._index.exact(letters):
            marks = Quotation.edited(statement).edits
            if marks[0].omits or marks[-1].omits:
                return None  # what the ellipsis hides is for `check` to judge
            literal = Quotation.literal(statement)
            window, quotation, low, high = self._read(stretch, statement, literal)
            for piece in quotation.pieces:
                for start, end, shared in window.exact(piece, low, high):
                    if end - start == shared:
                        return self._span(window.words[start:end])
        return None

    def check(self, quote: str) -> QuoteCheck:
        """Find the passage that a quotation comes from, and say how faithful it is."""
        if span := self.verbatim(quote):
            return QuoteCheck(QuoteMatch.EXACT, span)
        best: tuple[_Rank, QuoteCheck] = _NOT_FOUND
        for candidate in self._candidates(quote):
            best = max(best, candidate, key=lambda ranked: ranked[0])
            if best[1].match is QuoteMatch.EXACT:
                break
        return best[1]

    def _candidates(self, quote: str) -> Iterator[tuple[_Rank, QuoteCheck]]:
        quotation = Quotation.edited(quote)
        letters = [skeleton("".join(word.text for word in piece)) for piece in quotation.pieces]
        if not any(letters):
            return
        longest = max(range(len(letters)), key=lambda at: len(letters[at]))
        counts = {text: self._index.count(text) for text in sorted(letters, key=len)[-8:] if text}
        rarest = min(counts, key=lambda text: (not counts[text], counts[text], -len(text)))
        reach = sum(edit.reach for edit in quotation.edits[1:-1]) * _CHARACTERS_A_WORD
        margin = reach + len(quote) if reach else 0
        searches = (
            (letters.index(rarest), self._index.exact(rarest)),
            (longest, self._index.similar(letters[longest])),
        )
        for anchor, stretches in searches:
            budget = _MAX_WORDS_READ
            for start, end in stretches:
                stretch = max(0, start - margin), end + margin
                window, joined, low, high = self._read(stretch, quote, quotation)
                for place in _places(window, joined.pieces[anchor], low, high):
                    placed = _chain(window, joined, anchor, place, low, high)
                    yield self._compare(window.words, joined, placed)
                    if (budget := budget - len(window.words)) < 0:
                        break
                if budget < 0:
                    break

    def _read(
        self, stretch: tuple[int, int], quote: str, quotation: Quotation
    ) -> tuple[Window, Quotation, int, int]:
        """Both texts cut into words alike, and the range of the source's words fit to match."""
        start, end = stretch
        words = words_in(self._text, start, end, quote)
        known = {word.key for word in words}
        pieces = [rejoin(piece, known) for piece in quotation.pieces]
        words = rejoin(words, {word.key for piece in pieces for word in piece})
        low = _CUT_WORDS * (start > 0)
        high = max(low, len(words) - _CUT_WORDS * (end < len(self._text)))
        return Window(words), Quotation(pieces, quotation.edits), low, high

    def _compare(
        self, words: list[Word], quotation: Quotation, placed: list[Placement | None]
    ) -> tuple[_Rank, QuoteCheck]:
        places = [place for place in placed if place]
        shared = sum(place.shared for place in places)
        found: list[Difference] = []
        for piece, place in zip(quotation.pieces, placed, strict=True):
            if place:
                found += differences(piece, words[place.start : place.end])
            else:
                found.append(Difference(True, describe(piece, ())))
        if len(places) == len(placed):
            found += (
                Difference(True, fault) for fault in _faults(words, quotation, places) if fault
            )
        serious = [difference for difference in found if difference.serious]
        if serious and shared < _MIN_SHARED * sum(map(len, quotation.pieces)):
            return _NOT_FOUND
        match = (
            QuoteMatch.ALTERED if serious else QuoteMatch.INFLECTED if found else QuoteMatch.EXACT
        )
        span = self._span(words[places[0].start : places[-1].end])
        phrase = (serious or found)[0].phrase if found else ""
        return (_MERIT[match], shared, -len(found)), QuoteCheck(match, span, phrase)

    def _span(self, words: list[Word]) -> Span:
        return Span.cut(self._text, words[0].start, words[-1].end)


def _places(window: Window, piece: list[Word], low: int, high: int) -> list[Placement]:
    """Every exact occurrence of a piece, or else the closest thing to one."""
    if exact := list(window.exact(piece, low, high)):
        return exact
    closest = window.closest(piece, low, high)
    return [closest] if closest else []


def _chain(
    window: Window, quotation: Quotation, anchor: int, place: Placement, low: int, high: int
) -> list[Placement | None]:
    """Place the other pieces outwards from the anchor, each as near as it can be."""
    pieces = quotation.pieces
    placed: list[Placement | None] = [None] * len(pieces)
    placed[anchor] = place
    start, end = place.start, place.end
    for at in range(anchor + 1, len(pieces)):
        limit = min(high, end + quotation.edits[at].reach + len(pieces[at]))
        if places := _places(window, pieces[at], end, limit):
            placed[at], end = places[0], places[0].end
    for at in reversed(range(anchor)):
        limit = max(low, start - quotation.edits[at + 1].reach - len(pieces[at]))
        if places := _places(window, pieces[at], limit, start):
            placed[at], start = places[-1], places[-1].start
    return placed


def _faults(
    words: list[Word], quotation: Quotation, places: list[Placement]
) -> Iterator[str | None]:
    if not any(edit.reach for edit in quotation.edits):
        return
    opening, *inner, closing = quotation.edits
    nearby = set(map(base_form, words))
    before = edits.clause_before(words, places[0].start, len(opening.inserted) + 1)
    yield edits.fault_at_an_end(opening, before, nearby)
    for edit, (left, right) in zip(inner, itertools.pairwise(places), strict=True):
        yield edits.fault(edit, words, left.end, right.start, nearby)
    after = edits.clause_after(words, places[-1].end, max(1, len(closing.inserted)))
    yield edits.fault_at_an_end(closing, after, nearby)
