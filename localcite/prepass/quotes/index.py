"""Say roughly where in a source a text may be, so that only those parts are read as words."""

import bisect
import itertools
import re
import unicodedata
from collections.abc import Iterator

from rapidfuzz import fuzz

_BLOCK = 200
_MAX_HITS = 200
_PROBE = 128
_MIN_SIMILARITY = 55
_NOT_A_LETTER = re.compile(r"[\W_]+")
_ASCII_NON_LETTERS = bytes(code for code in range(128) if not chr(code).isalnum())


def skeleton(text: str) -> str:
    """Bare letters and digits, which no change of typography touches."""
    if text.isascii():
        return text.encode().translate(None, _ASCII_NON_LETTERS).decode().lower()
    return _NOT_A_LETTER.sub("", unicodedata.normalize("NFKD", text).casefold())


class SourceIndex:
    """A source's skeleton, cut in blocks that map it back to the original offsets."""

    def __init__(self, text: str) -> None:
        blocks = [skeleton(text[at : at + _BLOCK]) for at in range(0, len(text), _BLOCK)]
        self._skeleton = "".join(blocks)
        self._ends = list(itertools.accumulate(map(len, blocks)))

    def count(self, letters: str) -> int:
        return self._skeleton.count(letters)

    def exact(self, letters: str) -> Iterator[tuple[int, int]]:
        """Stretches of the source that hold these letters."""
        at = self._skeleton.find(letters)
        for _ in range(_MAX_HITS):
            if at < 0:
                return
            yield self._stretch(at, at + len(letters))
            next_block = self._ends[bisect.bisect_right(self._ends, at)]
            at = self._skeleton.find(letters, next_block)

    def similar(self, letters: str) -> Iterator[tuple[int, int]]:
        """Stretches that hold something like them. A long text is probed at three points."""
        last = max(0, len(letters) - _PROBE)
        for offset in dict.fromkeys((0, last // 2, last)):
            probe = letters[offset : offset + _PROBE]
            found = fuzz.partial_ratio_alignment(
                probe, self._skeleton, score_cutoff=_MIN_SIMILARITY
            )
            if found:
                start = found.dest_start - offset
                yield self._stretch(start - len(letters) // 2, start + len(letters) * 3 // 2)

    def _stretch(self, start: int, end: int) -> tuple[int, int]:
        """The blocks that hold a part of the skeleton, and one more on either side."""
        first = bisect.bisect_right(self._ends, start) - 1
        last = bisect.bisect_left(self._ends, end) + 1
        return max(0, first) * _BLOCK, (last + 1) * _BLOCK
