"""Sentences and words, cut the same way for answers and sources."""

import functools
import re
import unicodedata

import sentencex

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\u0e00-\u0e7f"
WORD = re.compile(rf"[{_UNSPACED}]|\d+(?:[.,]\d+)*|[^\W\d_{_UNSPACED}]+")
"""A word, a number, or one character of a script written without spaces."""

FUNCTION_WORDS = frozenset(
    """a about also an and any are as at be been being but by can could did do does for from had
    has have he her here him his how i if in into is it its may me might my of on or our s shall she
    should so such t than that the their them then there these they this those to us was we were
    what when where which while who whom whose why will with would you your""".split()
)

_SUFFIX = re.compile(r"(?<=\w{3})(?:ations?|ments?|ings?|ied|ies|ed|es|ly|e|y|(?<!s)s)$")


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """The start and end of each sentence, without surrounding white space."""
    bounds = sentencex.get_sentence_boundaries("en", text)
    spans = (trimmed(text, bound["start_index"], bound["end_index"]) for bound in bounds)
    return [(start, end) for start, end in spans if start < end]


def trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    """Narrow a span to leave out white space at either end."""
    piece = text[start:end]
    start += len(piece) - len(piece.lstrip())
    return start, start + len(piece.strip())


@functools.lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """A crude stem, good enough to match "receives" with "received"."""
    return _SUFFIX.sub("", unicodedata.normalize("NFKC", word).casefold())


def terms(text: str) -> list[str]:
    """The stems of the words that carry content."""
    return [stem(word) for word in WORD.findall(text.lower()) if word not in FUNCTION_WORDS]
