"""Turns labelled claims into what the screen learns from, and generates more from them."""

import functools
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from random import Random

from localcite.case import Source
from localcite.evaluation.labelled import Label, LabelledClaim
from localcite.evidence import SourceIndex
from localcite.judges.protocol import Inquiry, Relation
from localcite.judges.reading import Reading, read
from localcite.text import terms
from localcite.training.edits import EDITS, Seed
from localcite.training.tables import invent_record

_HELD_OUT_PERCENT = 12
_TABLE_SHARE = 0.12
_SEED_WORDS = 45
_TRIES_PER_EDIT = 200

_RELATIONS = {
    Label.SUPPORTED: {Relation.SUPPORTED},
    Label.PARTIAL: {Relation.PARTIAL},
    Label.DISTORTED: {Relation.DISTORTED},
    # Many sets say "unsupported" of a claim with one baseless phrase.
    Label.UNSUPPORTED: {Relation.ABSENT, Relation.PARTIAL},
    Label.CONTRADICTED: {Relation.CONTRADICTED},
    Label.NOT_SUPPORTED: set(Relation) - {Relation.SUPPORTED},
}


@dataclass(frozen=True)
class TrainingExample:
    reading: Reading
    relations: set[Relation]
    """Those that the label allows."""
    weight: float = 1.0


def hold_out(rows: Sequence[LabelledClaim]) -> tuple[list[LabelledClaim], list[LabelledClaim]]:
    """Deal rows, by document, into those to learn from and those to calibrate on."""
    learn: list[LabelledClaim] = []
    calibrate: list[LabelledClaim] = []
    for row in rows:
        held = zlib.crc32((row.group or row.source).encode()) % 100 < _HELD_OUT_PERCENT
        (calibrate if held else learn).append(row)
    return learn, calibrate


def balanced(
    rows: Sequence[LabelledClaim], most: int, random: Random
) -> list[tuple[LabelledClaim, float]]:
    """At most so many good and bad rows of each set, weighted so that neither is the safe bet."""
    piles = defaultdict(list)
    for row in rows:
        piles[row.dataset, row.good].append(row)
    drawn = [row for pile in piles.values() for row in random.sample(pile, min(most, len(pile)))]
    counts = Counter((row.dataset, row.good) for row in drawn)
    in_set = Counter(row.dataset for row in drawn)
    return [(row, in_set[row.dataset] / (2 * counts[row.dataset, row.good])) for row in drawn]


def as_example(row: LabelledClaim, weight: float) -> TrainingExample:
    inquiry = Inquiry(row.claim, (index_of(row.source),), row.context or "")
    return TrainingExample(read(inquiry), _RELATIONS[row.label], weight)


def generated(rows: Sequence[LabelledClaim], count: int, random: Random) -> list[TrainingExample]:
    """Hard negatives and harmless rewrites made from the rows, and invented tables."""
    made = [invent_record(random) for _ in range(round(count * _TABLE_SHARE))]
    seeds = list(islice(_seeds(random.sample(rows, len(rows)), random), count))
    edits = [(edit, relation) for edit, relation, share in EDITS for _ in range(share)]
    for edit, relation in islice(cycle(edits), count - len(made) if seeds else 0):
        tries = (edit(random.choice(seeds), random) for _ in range(_TRIES_PER_EDIT))
        if pair := next(filter(None, tries), None):
            made.append((*pair, relation))
    return [
        TrainingExample(read(Inquiry(claim, (index_of(source),))), {relation})
        for source, claim, relation in made
    ]


def _seeds(rows: Sequence[LabelledClaim], random: Random) -> Iterator[Seed]:
    """Short premises with a claim that they surely back: one of their sentences, or a good row."""
    for row in {row.claim: row for row in rows}.values():
        index = index_of(row.source)
        plain = [at for at, passage in enumerate(index.passages) if _is_plain(passage.reading)]
        if len(plain) < 4:
            continue
        at, far = random.sample(plain, 2)
        stranger = index.passages[far].reading
        if row.good and _is_plain(row.claim):
            reading = read(Inquiry(row.claim, (index,)), _SEED_WORDS)
            if reading.unshown_share < 0.3:
                yield Seed(reading.evidence.text, row.claim, stranger)
        elif random.random() < 0.5:
            start = max(at - random.randint(0, 1), 0)
            near = index.passages[start : start + random.randint(at - start + 1, 2)]
            premise = " ".join(passage.reading for passage in near)
            yield Seed(premise, index.passages[at].reading, stranger)


def _is_plain(sentence: str) -> bool:
    is_whole = sentence[:1].isupper() and sentence.endswith(".")
    return is_whole and 4 <= len(terms(sentence)) <= 17 and not set(sentence) & set(':;"“”[|')


@functools.lru_cache(maxsize=4_096)
def index_of(text: str) -> SourceIndex:
    return SourceIndex(Source(id="source", text=text))
