"""Marked edits in a quotation, ellipses and brackets, and whether they are honest."""

import itertools
import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from localcite.prepass.quotes.wording import base_form, describe
from localcite.prepass.quotes.words import (
    ARTICLES,
    MODALS,
    NEGATING_PREFIXES,
    NEGATIONS,
    Word,
    spell,
    words_in,
)
from localcite.text import FUNCTION_WORDS

MAX_OMITTED = 150
"""Words that one ellipsis may stand for."""
MAX_REPLACED = 8
"""Words that one bracket may stand for."""

MAX_MARKS = 40
"""In one quotation. Any further ones are read as punctuation."""

_LETTER = "[A-Za-zÀ-ɏͰ-ӿ]"
_ELLIPSIS = r"\.(?:\s?\.){2,}+|[…⋯]++|\*(?:\s\*){2,}+"
_MARK = re.compile(
    rf"(?P<ellipsis>[\[(]\s?(?:{_ELLIPSIS})\s?[\])]|{_ELLIPSIS})"
    r"|(?P<remark>[\[(](?:sic!?|emphasis [a-z ]{1,20}|[a-z ]{1,40} omitted)[\])])"
    rf"|(?<!{_LETTER})\[(?P<inserted>[^\[\]]{{0,200}})\](?:['’]s)?(?!{_LETTER})"
)
_INSIDE_A_WORD = re.compile(rf"(?<!{_LETTER}){_LETTER}*+(?:\[{_LETTER}*+\]{_LETTER}*+)++")


class Edit(NamedTuple):
    """The marks between two runs of quoted words, or at an end of the quotation."""

    omits: bool = False
    inserted: tuple[Word, ...] = ()

    @property
    def reach(self) -> int:
        return MAX_OMITTED if self.omits else MAX_REPLACED if self.inserted else 0


class Quotation(NamedTuple):
    pieces: list[list[Word]]
    edits: list[Edit]
    """One before each piece, and one after the last."""

    @classmethod
    def literal(cls, text: str) -> "Quotation":
        """Read the marks as the source's own punctuation."""
        words = words_in(text, quoted=text)
        return cls([words] if words else [], [Edit(), Edit()])

    @classmethod
    def edited(cls, text: str) -> "Quotation":
        pieces: list[list[Word]] = []
        edits, done = [Edit()], 0
        for mark in [*itertools.islice(_MARK.finditer(text), MAX_MARKS), None]:
            if piece := _unbracketed(text[done : mark.start() if mark else None]):
                if pieces and not edits[-1].reach:
                    pieces[-1] += piece  # only a remark such as [sic] stood between them
                else:
                    pieces.append(piece)
                    edits.append(Edit())
            if mark:
                inserted = edits[-1].inserted + tuple(words_in(mark["inserted"] or ""))
                omits = edits[-1].omits or bool(mark["ellipsis"])
                edits[-1], done = Edit(omits, inserted), mark.end()
        return cls(pieces, edits)


def _unbracketed(text: str) -> list[Word]:
    """The words of a piece, with "operate[d]" read as one that keeps its brackets in `text`."""
    written = {re.sub(r"[\[\]]", "", word): word for word in _INSIDE_A_WORD.findall(text)}
    plain = _INSIDE_A_WORD.sub(lambda word: re.sub(r"[\[\]]", "", word[0]), text)
    return [
        word._replace(text=written.get(word.text, word.text))
        for word in words_in(plain, quoted=plain)
    ]


def fault(
    edit: Edit, words: Sequence[Word], start: int, end: int, nearby: Collection[str]
) -> str | None:
    """What is wrong with letting an edit stand for the source's `words[start:end]`."""
    hidden, inserted = words[start:end], edit.inserted
    if not inserted:
        return _hidden_fault(words, start, end)
    figures = {base_form(word) for word in hidden if word.is_figure}
    changed = (
        len(_negations(hidden)) != len(_negations(inserted))
        or _reverses(inserted, hidden)
        or any(word.is_figure and base_form(word) not in (figures or nearby) for word in inserted)
        or (not edit.omits and figures and not any(word.is_figure for word in inserted))
        or _modals(inserted) - _modals(hidden)
        or (not edit.omits and _modals(hidden) - _modals(inserted))
        or (not edit.omits and _renames(inserted, hidden))
    )
    return describe(inserted, hidden) if changed else None


def _hidden_fault(words: Sequence[Word], start: int, end: int) -> str | None:
    """An omission may not take a negation, the modal of the verb after it, or part of a figure."""
    hidden = words[start:end]
    if negations := _negations(hidden):
        return f"the quotation leaves out {spell(negations[:1])}"
    leading = clause_after(words, start, end - start)
    trailing = list(clause_before(words, end, end - start))
    if _modals(trailing[-3:]):
        return describe((), trailing[-3:])
    resumes_with_figure = any(word.is_figure for word in words[end : end + 2])
    cuts_a_figure = start and words[start - 1].is_figure and leading and leading[0].is_figure
    if cuts_a_figure or (resumes_with_figure and any(w.is_figure for w in leading + trailing)):
        return describe((), hidden)
    return None


def clause_after(words: Sequence[Word], start: int, limit: int) -> list[Word]:
    """Up to `limit` words that follow on from the one before `start` without a pause."""
    return list(
        itertools.takewhile(lambda word: not word.after_pause, words[start : start + limit])
    )


def clause_before(words: Sequence[Word], end: int, limit: int) -> Sequence[Word]:
    """Up to `limit` words that run into `words[end]` without a pause."""
    start = end
    while start > max(0, end - limit) and not (start < len(words) and words[start].after_pause):
        start -= 1
    return words[start:end]


def _negations(words: Sequence[Word]) -> list[Word]:
    return [word for word in words if word.key in NEGATIONS]


def _reverses(inserted: Sequence[Word], hidden: Sequence[Word]) -> bool:
    """One has "unsafe" where the other has "safe"."""
    return any(
        prefix + one.key == other.key
        for pair in itertools.product(inserted, hidden)
        for one, other in (pair, pair[::-1])
        for prefix in NEGATING_PREFIXES
    )


def _modals(words: Sequence[Word]) -> set[str]:
    return {base_form(word) for word in words if word.text != "May"} & MODALS


def _renames(inserted: Sequence[Word], hidden: Sequence[Word]) -> bool:
    """One name in place of another. "[Acme]" for "the Company" or "it" is an honest gloss."""
    ours, theirs = (
        {word.key for word in words if word.text[0].isupper() and word.key not in FUNCTION_WORDS}
        for words in (inserted, hidden)
    )
    return bool(ours and theirs and not ours & theirs and hidden[0].key not in ARTICLES)


def fault_at_an_end(edit: Edit, beside: Sequence[Word], nearby: Collection[str]) -> str | None:
    """The same for a mark that opens or closes the quotation, given the source's words there."""
    if not edit.inserted:
        return describe((), beside) if edit.omits and _negations(beside) else None
    # What the bracket stands for is a guess, so only like is compared with like.
    alike = [
        word
        for word in beside
        if word.key in NEGATIONS
        or base_form(word) in MODALS
        or (word.is_figure and any(other.is_figure for other in edit.inserted))
        or word.text[0].isupper()
        or word.key in ARTICLES
        or _reverses(edit.inserted, [word])
    ]
    return fault(edit._replace(omits=False), alike, 0, len(alike), nearby)
