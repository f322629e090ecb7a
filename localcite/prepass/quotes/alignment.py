"""Lay a run of quoted words over the source's words."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import LCSseq

from localcite.prepass.quotes.words import (
    ARTICLES,
    MULTIPLIERS,
    NEGATING_PREFIXES,
    NEGATIONS,
    Word,
    groups_thousands,
)
from localcite.text import stem

_JOINED = re.compile(r"(?:[-‐‑–\u00ad](?:\r?\n)?)?")
_SLACK = 25
_WORTH_OF_A_MATCH = 3
"""An end of the quotation that matches is worth a detour of this many source words per word."""
_NEGATING_PREFIXES = NEGATIONS | NEGATING_PREFIXES
_NEGATING_SUFFIXES = frozenset({"nt", "not", "free", "less"})
_QUANTIFIERS = frozenset("all any each every few many most one several some".split())


class Placement(NamedTuple):
    """The source's words from `start` up to `end`, of which `shared` are in the quotation."""

    start: int
    end: int
    shared: int


class Window:
    """A stretch of the source. Each word is coded as one character, so string search serves."""

    def __init__(self, words: list[Word]) -> None:
        self.words = words
        self._codes: dict[str, str] = {}
        self._keys = self._encode([word.key for word in words])

    def exact(self, piece: Sequence[Word], low: int, high: int) -> Iterator[Placement]:
        needle = self._encode([word.key for word in piece])
        at = self._keys.find(needle, low, high)
        while at >= 0:
            yield self._whole_words(at, at + len(piece), len(piece))
            at = self._keys.find(needle, at + 1, high)

    def closest(self, piece: Sequence[Word], low: int, high: int) -> Placement | None:
        needle = self._encode([stem(word.key) for word in piece])
        stems = self._encode([stem(word.key) for word in self.words[low:high]])
        found = fuzz.partial_ratio_alignment(needle, stems, score_cutoff=1)
        if not found:
            return None

        def worth(start: int, end: int) -> tuple[int, int]:
            shared = LCSseq.similarity(needle, stems[start:end])
            return (_WORTH_OF_A_MATCH + 1) * shared - (end - start), start - end

        def near(at: int) -> range:
            return range(max(0, at - _SLACK), min(len(stems), at + _SLACK) + 1)

        start = max(near(found.dest_start), key=lambda at: worth(at, max(at, found.dest_end)))
        end = max(near(found.dest_end), key=lambda at: worth(start, max(at, start)))
        blocks = [op for op in LCSseq.opcodes(needle, stems[start:end]) if op.tag == "equal"]
        if not blocks:
            return None
        head, tail = piece[: blocks[0].src_start], piece[blocks[-1].src_end :]
        start, end = low + start + blocks[0].dest_start, low + start + blocks[-1].dest_end
        return self._whole_words(
            start - self._counterparts(head, range(start - 1, low - 1, -1)),
            end + self._counterparts(tail, range(end, high)),
            sum(block.src_end - block.src_start for block in blocks),
        )

    def _counterparts(self, loose: Sequence[Word], outwards: range) -> int:
        """How many source words stand where an end of the quotation matches nothing."""
        wanted = sum(word.key not in ARTICLES for word in loose)
        if loose and not wanted and outwards:
            # "A significant effect" where the source has "no significant effect".
            word = self.words[outwards[0]]
            return word.is_figure or word.key in ARTICLES | NEGATIONS | _QUANTIFIERS
        taken = 0
        for at in outwards:
            if not wanted or ". " in self.words[at + (outwards.step < 0)].gap:
                break
            taken += 1
            wanted -= self.words[at].key not in ARTICLES
        return taken

    def _whole_words(self, start: int, end: int, shared: int) -> Placement:
        """Take in a neighbour that an end cannot be parted from, as in "non-toxic"."""
        start -= start > 0 and _inseparable(self.words[start - 1], self.words[start])
        end += end < len(self.words) and _inseparable(self.words[end - 1], self.words[end])
        return Placement(start, end, shared)

    def _encode(self, keys: list[str]) -> str:
        codes = self._codes
        return "".join([codes.get(key) or codes.setdefault(key, chr(len(codes))) for key in keys])


def _inseparable(left: Word, right: Word) -> bool:
    if left.is_figure and right.key in MULTIPLIERS and not right.after_pause:
        return True
    if groups_thousands(left, right):
        return True
    if right.gap == "/":
        return len(left.key) <= 4 and len(right.key) <= 3  # a unit such as mg/kg
    return bool(_JOINED.fullmatch(right.gap)) and (
        left.key in _NEGATING_PREFIXES
        or right.key in _NEGATING_SUFFIXES
        or (left.is_figure and right.is_figure)
    )
