"""Picks the passages that bear on a claim, within a budget of words."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

from localcite.evidence.index import SourceIndex
from localcite.evidence.types import Evidence, Passage
from localcite.text import terms

_CANDIDATES = 30
_BEST = 3
_HEADING_WORDS = 3
_CONTEXT_WEIGHT = 0.15
_PHRASE_WEIGHT = 0.5
_REPEAT_WEIGHT = 0.25
"""What a term is still worth once a chosen passage holds it."""
_WORTH_READING = 0.25
"""Passages under this share of the best one's score come after its neighbours."""

Place = tuple[int, int]
"""A source's position among the sources, and a passage's position in it."""


@dataclass
class _Candidate:
    place: Place
    matches: dict[str, float]
    length_penalty: float

    def gain(self, covered: set[str]) -> float:
        worth = sum(
            weight * (_REPEAT_WEIGHT if term in covered else 1)
            for term, weight in self.matches.items()
        )
        return worth / self.length_penalty


def select_evidence(
    statement: str,
    sources: Sequence[SourceIndex],
    words: int,
    context: str = "",
    first: Sequence[Place] = (),
) -> Evidence:
    """Everything if it fits; else `first`, the best matches, and their headings and neighbours."""
    ranked = _rank(statement, context, sources)
    strong = [place for place, gain in ranked if gain >= _WORTH_READING * ranked[0][1]]
    weak = [place for place, _ in ranked[len(strong) :]]
    leaders = [*first, *strong] or [(0, 0)]

    def passage(place: Place) -> Passage:
        return sources[place[0]].passages[place[1]]

    whole = sum(source.words for source in sources) <= words
    if whole:
        chosen = list(_all_places(sources))
    else:
        wanted = chain(
            _with_headings(leaders[:_BEST], sources),
            _neighbours(leaders[:1], sources, reach=1),
            leaders[_BEST:],
            _neighbours(leaders[1:_BEST], sources, reach=1),
            weak,
            _neighbours(leaders, sources, reach=words // 20),
        )
        chosen = []
        for place in dict.fromkeys(wanted):
            if passage(place).words <= words or not chosen:
                chosen.append(place)
                words -= passage(place).words
    best = [place for place in dict.fromkeys(leaders) if place in chosen][:_BEST]
    # A heading that matches shows the topic, but a reader wants the sentence.
    best.sort(key=lambda place: passage(place).words <= _HEADING_WORDS)
    return Evidence(tuple(map(passage, sorted(chosen))), tuple(map(passage, best)), whole)


def _rank(
    statement: str, context: str, sources: Sequence[SourceIndex]
) -> list[tuple[Place, float]]:
    """Order passages so that each adds most of what those before it leave uncovered."""
    candidates = _candidates(terms(statement), terms(context), sources)
    covered: set[str] = set()
    ranked = []
    while candidates:
        best = max(candidates, key=lambda candidate: candidate.gain(covered))
        candidates.remove(best)
        ranked.append((best.place, best.gain(covered)))
        covered.update(best.matches)
    return ranked


def _candidates(
    wanted: list[str], context: list[str], sources: Sequence[SourceIndex]
) -> list[_Candidate]:
    weights = dict.fromkeys(context, _CONTEXT_WEIGHT) | dict.fromkeys(wanted, 1.0)
    phrases = set(pairwise(wanted))
    candidates = []
    for number, source in enumerate(sources):
        worth = {term: weight * source.rarity(term) for term, weight in weights.items()}
        for position in source.matching(worth, _CANDIDATES // len(sources) + _BEST):
            passage = source.passages[position]
            held = terms(passage.reading)
            found = {term: worth[term] for term in held if term in worth}
            for one, two in sorted(phrases.intersection(pairwise(held))):
                found[f"{one} {two}"] = _PHRASE_WEIGHT * min(found[one], found[two])
            candidates.append(_Candidate((number, position), found, (20 + passage.words) ** 0.4))
    return heapq.nlargest(_CANDIDATES, candidates, key=lambda each: sum(each.matches.values()))


def _all_places(sources: Sequence[SourceIndex]) -> Iterator[Place]:
    for number, source in enumerate(sources):
        for position in range(len(source.passages)):
            yield number, position


def _with_headings(places: Sequence[Place], sources: Sequence[SourceIndex]) -> Iterator[Place]:
    for number, position in places:
        at: int | None = position
        while at is not None:
            yield number, at
            at = sources[number].passages[at].heading


def _neighbours(
    places: Sequence[Place], sources: Sequence[SourceIndex], reach: int
) -> Iterator[Place]:
    for distance in range(1, reach + 1):
        for number, position in places:
            for neighbour in (position - distance, position + distance):
                if 0 <= neighbour < len(sources[number].passages):
                    yield number, neighbour
