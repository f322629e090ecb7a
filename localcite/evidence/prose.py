"""Cuts running text into sentences and headings."""

import re
import unicodedata
from collections.abc import Iterator

from localcite.evidence.types import Piece
from localcite.text import FUNCTION_WORDS, sentence_spans, trimmed

_MAX_CHARACTERS = 420
_MAX_HEADING_WORDS = 10
_MAX_LEAD_IN_WORDS = 45

_PLAIN_HEADING, _LEAD_IN = 7, 8
"""Their levels, below Markdown's six."""
_WRAPPED_LINE_CHARACTERS = 60

_LINE = re.compile(r"\S(?:[^\n]*\S)?")
_BULLET = re.compile(r"(?:[-*•–#]+|\(?\w{1,3}[.)])\s")
_BROKEN_WORD = re.compile(r"(?<=[a-z])-\r?\n[ \t]*(?=[a-z])")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_DECORATION = re.compile(r"^(?:#+|[-*•–]|>(?! ?[\d$€£])) |\*\*|[\u00ad\u200b\ufeff]")
_TAGS = re.compile(r"(?:</?[a-zA-Z][^<>]*>\s*)++")
_STOPS = tuple(".!?:;,。！？\"”')")


def cut_prose(text: str, start: int, end: int) -> Iterator[Piece]:
    for offset, stop in _blocks(text, start, end):
        block = text[offset:stop]
        if _TAGS.fullmatch(block):
            continue
        spans = sentence_spans(block) if len(block) > 40 else [(0, len(block))]
        for sentence in spans:
            for left, right in _bounded(block, *sentence):
                level = _level(block, left) if right == len(block) else None
                yield Piece(offset + left, offset + right, as_sentence(block[left:right]), level)


def _blocks(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Lines, with those that only wrap a sentence joined."""
    previous, opened = None, start
    for line in _LINE.finditer(text, start, end):
        if not previous:
            opened = line.start()
        elif text.count("\n", previous.end(), line.start()) > 1 or not _wraps(previous[0], line[0]):
            yield opened, previous.end()
            opened = line.start()
        previous = line
    if previous:
        yield opened, previous.end()


def _wraps(line: str, following: str) -> bool:
    if _BULLET.match(following) or line.startswith("#"):
        return False
    is_full = len(line) >= _WRAPPED_LINE_CHARACTERS and not line.endswith(_STOPS)
    is_unfinished = line.endswith(",") or line[-12:].rpartition(" ")[2] in FUNCTION_WORDS
    return following[0].islower() or is_unfinished or is_full


def as_sentence(raw: str) -> str:
    """Tidy layout away, and close the text so that it does not run into the next passage."""
    raw = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), raw)
    reading = _DECORATION.sub("", " ".join(_BROKEN_WORD.sub("", raw).split()))
    return reading if reading.endswith(_STOPS) else f"{reading}."


def _level(block: str, start: int) -> int | None:
    """The level of a block's last sentence, if it is a heading or lead-in."""
    if hashes := re.match(r"#{1,6}(?= )", block):
        return len(hashes[0])
    words = block.count(" ", start) + 1
    if block.endswith(":"):
        return _LEAD_IN if words <= _MAX_LEAD_IN_WORDS else None
    is_bare = not (start or block.endswith(_STOPS) or _BULLET.match(block))
    return _PLAIN_HEADING if is_bare and words <= _MAX_HEADING_WORDS else None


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
