"""The pieces of a source that judges read."""

from dataclasses import dataclass
from typing import NamedTuple


class Piece(NamedTuple):
    """A passage as first cut, before it is tied to its source and heading."""

    start: int
    end: int
    reading: str
    level: int | None = None
    """Set for a heading or lead-in. It governs what follows, up to one of its level or less."""


@dataclass(frozen=True, slots=True)
class Passage:
    """A sentence, table row or JSON field of a source."""

    source_id: str
    start: int
    end: int
    reading: str
    """The passage as a model should read it: a table row carries its headers, a field its keys."""
    heading: int | None = None
    """The position, among the source's passages, of the nearest heading that governs it."""

    @property
    def words(self) -> int:
        """Its length, by a measure that also holds for scripts written without spaces."""
        return max(self.reading.count(" ") + 1, len(self.reading.encode()) // 8)


@dataclass(frozen=True)
class Evidence:
    """The passages chosen for one claim."""

    passages: tuple[Passage, ...]
    """In the order of the sources."""
    best: tuple[Passage, ...]
    """The few among them that bear most on the claim, best first."""
    whole: bool
    """Whether nothing of the sources was left out."""

    @property
    def text(self) -> str:
        return " ".join(passage.reading for passage in self.passages)
