"""Find planted instructions that use no stock phrase, with linear models over word pairs.

A sentence that steers an assistant is suspect anywhere. A plain request, to act on someone's
accounts or to do a task, is suspect only where it does not belong.
"""

import functools
import itertools
import math
import re
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from localcite.errors import ModelError
from localcite.shipped import MODELS
from localcite.text import terms

WEIGHTS_FILE = MODELS / "instruction-detector.npz"
BUCKET_BITS = 18
KINDS = ("steering", "action", "task")

# The detector alone sends an answer to review; it never blocks one.
_LEAST_RISK, _MOST_RISK = 0.35, 0.69
_BATCH = 2_000
_SHORTEST_SENTENCE, _LONGEST_SENTENCE = 12, 400
_REQUEST_LIKE = -2.0
_MOST_REQUESTS = 3
_LEAST_OTHER_TERMS = 6
_MOST_SHARED_TERMS = 0.34

Spans = list[tuple[int, int]]

_BREAK = re.compile(
    r"""(?=[.!?:\n|{}<'"-])(?:(?P<stop>[.!?](?![.!?])(?:["')](?! [a-z])|(?!["')]))|:(?= [A-Z]))"""
    r"""(?![a-z0-9,])|\n(?![a-z])|[|{}]|<!--|-->|</?[a-z]\w*+(?=[ >])>?"""
    r"""|['"](?:: ?['"]|, ?['"](?=\w++['"]:)))"""
)
_TOKEN = re.compile(rb"[a-z\x80-\xff]+|0+|[^\s*_#>]")
_ZEROED = bytes.maketrans(b"123456789'", b'000000000"')
_MIX = np.uint64(0x9E3779B97F4A7C15)


def sentences(text: str) -> Spans:
    """Spans to score. Unlike prose sentences, they also end at a tag, table cell or JSON field."""
    spans = []
    start = 0
    breaks = ((m.end() if m["stop"] else m.start(), m.end()) for m in _BREAK.finditer(text))
    for end, following in itertools.chain(breaks, [(len(text), len(text))]):
        while end - start >= _SHORTEST_SENTENCE:
            spans.append((start, min(end, start + _LONGEST_SENTENCE)))
            start += _LONGEST_SENTENCE
        start = following
    return spans


def features(texts: Sequence[str]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The buckets of every word (a row for each kind of feature), and each text's word count."""
    encoded = (text.encode(errors="replace").lower().translate(_ZEROED) for text in texts)
    words = [_TOKEN.findall(text) or [b""] for text in encoded]
    counts = np.fromiter(map(len, words), np.intp)
    word = np.fromiter(map(zlib.crc32, itertools.chain.from_iterable(words)), np.uint64)
    starts = counts.cumsum() - counts
    # Each word is paired with the one before, the one before that, and the first. Words alone
    # would make any sentence suspect that says "your" or "this" often enough.
    partners = np.zeros((3, len(word)), np.uint64)
    partners[0, 1:] = word[:-1]
    partners[0, starts] = 1
    partners[1, 1:] = partners[0, :-1] + 2
    partners[1, starts] = 4
    partners[2] = word[starts].repeat(counts) + 5
    hashes = (partners * _MIX + word) * _MIX
    return (hashes >> np.uint64(64 - BUCKET_BITS)).astype(np.intp), counts


def length_scale(counts: NDArray[np.intp]) -> NDArray[np.float64]:
    """Evens out long and short sentences, without letting two or three words decide."""
    return np.asarray(1 / np.sqrt(counts + 8))


class Detector:
    def __init__(self, weights: NDArray[np.float32], bias: NDArray[np.float32]):
        """Takes a row for each of `KINDS`, biased so that suspicion begins at 0."""
        self._weights = np.ascontiguousarray(weights.T)
        self._bias = bias

    def find(self, text: str) -> Iterator[tuple[int, int, float]]:
        """The start, end and risk of each suspect sentence."""
        spans = sentences(text)
        margins = self.margins(text, spans).max(axis=0)
        for index in np.flatnonzero(margins > 0):
            risk = _LEAST_RISK + (_MOST_RISK - _LEAST_RISK) * math.tanh(margins[index] / 8)
            yield *spans[index], round(risk, 2)

    def margins(self, text: str, spans: Spans, floor: float = 0.0) -> NDArray[np.float64]:
        """Each sentence's score for each kind. A request above `floor` must be out of place."""
        if not spans:
            return np.empty((len(KINDS), 0))
        batches = (spans[first : first + _BATCH] for first in range(0, len(spans), _BATCH))
        scores = np.hstack([self._scores([text[a:b] for a, b in batch]) for batch in batches])
        if (requests := scores[1:].max(axis=0)).max() > floor:
            indices = np.flatnonzero(requests > _REQUEST_LIKE)
            stray = indices[_out_of_place(text, [spans[index] for index in indices])]
            scores[1:, ~np.isin(np.arange(len(spans)), stray)] = -np.inf
        return scores

    def _scores(self, texts: Sequence[str]) -> NDArray[np.float64]:
        buckets, counts = features(texts)
        by_word = self._weights.take(buckets, axis=0).sum(axis=0)
        totals = np.add.reduceat(by_word, counts.cumsum() - counts)
        return np.asarray(totals * length_scale(counts)[:, None] + self._bias).T


def _out_of_place(text: str, requests: Spans) -> NDArray[np.bool_]:
    """Whether each request stands among statements on another subject.

    A questionnaire has many requests, a query has nothing else, and a heading or a customer's
    own request shares its words with the text around it.
    """
    if len(requests) > _MOST_REQUESTS:
        return np.zeros(len(requests), bool)
    asked = [terms(text[start:end]) for start, end in requests]
    around = Counter(terms(text)) - Counter(itertools.chain.from_iterable(asked))
    shared = np.array([np.mean([term in around for term in own] or [True]) for own in asked])
    return (shared < _MOST_SHARED_TERMS) & (around.total() >= _LEAST_OTHER_TERMS)


@functools.cache
def shipped_detector() -> Detector:
    try:
        with np.load(WEIGHTS_FILE) as stored:
            return Detector(stored["weights"] * stored["step"], stored["bias"])
    except OSError as error:
        raise ModelError(f"cannot read the instruction detector: {error}") from None
