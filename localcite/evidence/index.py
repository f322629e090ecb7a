"""A source, cut into passages and indexed by word."""

import math
from collections import Counter, defaultdict
from functools import cached_property

from localcite.case import Source
from localcite.evidence.prose import as_sentence
from localcite.evidence.records import cut_json, is_json
from localcite.evidence.tables import cut_tables_and_prose
from localcite.evidence.types import Passage
from localcite.text import terms

_MAX_TITLE_CHARACTERS = 200


class SourceIndex:
    """Cheap to make: the work is done once, when a claim first needs it."""

    def __init__(self, source: Source) -> None:
        self.source = source

    @cached_property
    def passages(self) -> list[Passage]:
        """In order. A title comes first, as a heading that takes up no room in the text."""
        source = self.source
        passages: list[Passage] = []
        heading = None
        if source.title:
            title = as_sentence(source.title[:_MAX_TITLE_CHARACTERS])
            passages.append(Passage(source.id, 0, 0, title))
            heading = 0
        cut = cut_json if is_json(source.text) else cut_tables_and_prose
        for start, end, reading, is_heading in cut(source.text):
            passages.append(Passage(source.id, start, end, reading, heading))
            if is_heading:
                heading = len(passages) - 1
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
        counts = Counter(at for term in sorted(wanted) for at in self.postings.get(term, ()))
        if not counts:
            return None, 0.0
        [(position, count)] = counts.most_common(1)
        return self.passages[position], count / len(wanted)
