"""Cuts running text into sentences and headings."""

import re
import unicodedata
from collections.abc import Iterator

from localcite.evidence.types import Piece
from localcite.text import sentence_spans, trimmed

_MAX_CHARACTERS = 420
_MAX_HEADING_WORDS = 10
_MAX_LEAD_IN_WORDS = 45

# A line break ends a block unless the next line plainly carries on the sentence.
_BLOCK = re.compile(r"\S[^\n]*(?:\n[ \t]*(?![a-z][.)] )[a-z][^\n]*)*")
_BULLET = re.compile(r"(?:[-*•–]|\(?\w{1,3}[.)])\s")
_BROKEN_WORD = re.compile(r"(?<=[a-z])-\r?\n[ \t]*(?=[a-z])")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_DECORATION = re.compile(r"^(?:#+|[-*•–>]) |\*\*|[\u00ad\u200b\ufeff]")
_TAGS = re.compile(r"(?:</?[a-zA-Z][^<>]*>\s*)++")
_STOPS = tuple(".!?:;,。！？\"”')")


def cut_prose(text: str, start: int, end: int) -> Iterator[Piece]:
    for block in _BLOCK.finditer(text, start, end):
        line = block[0].rstrip()
        if _TAGS.fullmatch(line):
            continue
        spans = sentence_spans(line) if len(line) > 40 else [(0, len(line))]
        for sentence in spans:
            for left, right in _bounded(line, *sentence):
                heading = right == len(line) and _is_heading(line[left:right], whole=left == 0)
                offset = block.start()
                yield Piece(offset + left, offset + right, as_sentence(line[left:right]), heading)


def as_sentence(raw: str) -> str:
    """Tidy layout away, and close the text so that it does not run into the next passage."""
    raw = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), raw)
    reading = _DECORATION.sub("", " ".join(_BROKEN_WORD.sub("", raw).split()))
    return reading if reading.endswith(_STOPS) else f"{reading}."


def _is_heading(sentence: str, whole: bool) -> bool:
    words = sentence.count(" ") + 1
    if sentence.endswith(":"):
        return words <= _MAX_LEAD_IN_WORDS
    unpunctuated = not sentence.endswith(_STOPS) and not _BULLET.match(sentence)
    return whole and words <= _MAX_HEADING_WORDS and (unpunctuated or sentence.startswith("#"))


def _bounded(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Break an endless sentence at its strongest pauses, so that any passage fits a model."""
    while end - start > _MAX_CHARACTERS:
        earliest, latest = start + _MAX_CHARACTERS // 3, start + _MAX_CHARACTERS
        pauses = (text.rfind(pause, earliest, latest) + 1 for pause in (". ", "; ", ", ", " "))
        cut = next((pause for pause in pauses if pause), latest)
        left, right = trimmed(text, start, cut)
        if left < right:
            yield left, right
        start = cut
    yield trimmed(text, start, end)
