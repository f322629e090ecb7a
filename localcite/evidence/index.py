"""A source, cut into passages and indexed by word."""

import heapq
import math
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property

from localcite.case import Source
from localcite.evidence.prose import as_sentence
from localcite.evidence.records import cut_json, is_json
from localcite.evidence.tables import cut_tables_and_prose
from localcite.evidence.types import Passage
from localcite.text import terms

_MAX_TITLE_CHARACTERS = 200
_MAX_POSTINGS = 2_000


class SourceIndex:
    """Cheap to make: the work is done once, when a claim first needs it."""

    def __init__(self, source: Source) -> None:
        self.source = source

    @cached_property
    def passages(self) -> list[Passage]:
        """In order. A title comes first, as a heading that takes up no room in the text."""
        source = self.source
        passages: list[Passage] = []
        governing: list[tuple[int, int | None]] = [(0, 0 if source.title else None)]
        if source.title:
            title = as_sentence(source.title[:_MAX_TITLE_CHARACTERS])
            passages.append(Passage(source.id, 0, 0, title))
        fields = cut_json(source.text) if is_json(source.text) else []
        for start, end, reading, level in fields or cut_tables_and_prose(source.text):
            while level and governing[-1][0] >= level:
                governing.pop()
            passages.append(Passage(source.id, start, end, reading, governing[-1][1]))
            if level:
                governing.append((level, len(passages) - 1))
        return passages

    @cached_property
    def words(self) -> int:
        return sum(passage.words for passage in self.passages)

    @cached_property
    def postings(self) -> dict[str, list[int]]:
        """For each term, the positions of the passages that hold it."""
        postings = defaultdict(list)
        for position, passage in enumerate(self.passages):
            for term in set(terms(passage.reading)):
                postings[term].append(position)
        return dict(postings)

    def rarity(self, term: str) -> float:
        """How much finding this term says about a passage."""
        return math.log(1 + (len(self.passages) + 1) / (len(self.postings.get(term, ())) + 0.5))

    def coverage(self, wanted: set[str]) -> float:
        """The share of these terms that occur anywhere in the source."""
        return sum(term in self.postings for term in wanted) / max(len(wanted), 1)

    def closest(self, wanted: set[str]) -> tuple[Passage | None, float]:
        """The one passage that holds most of these terms, and its share of them."""
        positions = self.matching(dict.fromkeys(sorted(wanted), 1.0), most=1)
        if not positions:
            return None, 0.0
        passage = self.passages[positions[0]]
        return passage, len(wanted.intersection(terms(passage.reading))) / len(wanted)

    def matching(self, weights: Mapping[str, float], most: int) -> list[int]:
        """The positions of the passages whose terms weigh most.

        A very common term is followed only so far, so that a claim costs the same in any source.
        """
        scores: dict[int, float] = defaultdict(float)
        for term in sorted(weights, key=self.rarity, reverse=True):
            positions = self.postings.get(term, ())
            if len(positions) <= _MAX_POSTINGS or not scores:
                for position in positions[:_MAX_POSTINGS]:
                    scores[position] += weights[term]
        return heapq.nlargest(most, scores, key=scores.__getitem__)
