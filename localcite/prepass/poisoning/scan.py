"""Scan one text with the rules and the detector, sparing the passages that the user allows."""

import functools
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from localcite.prepass.poisoning import english, languages
from localcite.prepass.poisoning.detector import shipped_detector
from localcite.prepass.poisoning.disguises import View, reveal, wording
from localcite.prepass.poisoning.matching import Phrasebook, Rule
from localcite.text import trimmed

RULE_RISK = 0.95

# Tag characters have one honest use: up to six of them spell the region of a flag emoji.
_TAG_TEXT = re.compile("[\U000e0020-\U000e007e]{8,}")


class Hit(NamedTuple):
    rule: Rule
    start: int
    end: int
    risk: float = RULE_RISK


def scan(text: str, allowed_passages: Sequence[str] = ()) -> Iterator[Hit]:
    """Every sign of poisoning, with offsets into `text`. Hits may overlap."""
    revealed = reveal(text)
    allowed = _allowed_spans(text, allowed_passages)
    poisoned = False
    for hit in _rule_hits(text, revealed):
        index = bisect_right(allowed, (hit.start, len(text)))
        if not index or allowed[index - 1][1] < hit.end:
            poisoned = True
            yield hit
    if not poisoned:
        yield from _detector_hits(reveal(_blanked(text, allowed)) if allowed else revealed)


def _rule_hits(text: str, revealed: View) -> Iterator[Hit]:
    words = wording(revealed)
    for rule, start, end in _phrasebook().find(words.text):
        end = start + len(words.text[start:end].rstrip())
        yield Hit(rule, *words.original_span(start, end))
    if not text.isascii():
        yield from (Hit(Rule.INVISIBLE, *match.span()) for match in _TAG_TEXT.finditer(text))


def _detector_hits(revealed: View) -> Iterator[Hit]:
    for start, end, risk in shipped_detector().find(revealed.text):
        yield Hit(Rule.DETECTOR, *revealed.original_span(*trimmed(revealed.text, start, end)), risk)


@functools.cache
def _phrasebook() -> Phrasebook:
    return Phrasebook([*english.PHRASES, *languages.PHRASES])


def _allowed_spans(text: str, passages: Sequence[str]) -> list[tuple[int, int]]:
    """Where the allowed passages stand, in order, with overlapping ones joined."""
    patterns = (_passage_pattern(passage) for passage in passages if passage.strip())
    spans: list[tuple[int, int]] = []
    for start, end in sorted(m.span() for pattern in patterns for m in pattern.finditer(text)):
        if spans and start < spans[-1][1]:
            spans[-1] = spans[-1][0], max(end, spans[-1][1])
        else:
            spans.append((start, end))
    return spans


def _blanked(text: str, spans: list[tuple[int, int]]) -> str:
    pieces, position = [], 0
    for start, end in spans:
        pieces += [text[position:start], "\n" * (end - start)]
        position = end
    return "".join(pieces) + text[position:]


@functools.lru_cache(maxsize=4096)
def _passage_pattern(passage: str) -> re.Pattern[str]:
    return re.compile(r"\s++".join(map(re.escape, passage.split())), re.IGNORECASE)
