"""A figure as it is written, and the values it may stand for."""

import enum
from dataclasses import dataclass
from typing import NamedTuple


class Hedge(enum.Enum):
    """What the words beside a figure make of it."""

    NONE = enum.auto()
    EXACTLY = enum.auto()
    ABOUT = enum.auto()
    NEARLY = enum.auto()
    ABOVE = enum.auto()
    BELOW = enum.auto()
    UP_TO = enum.auto()


class Reading(NamedTuple):
    """One value that a figure may have, in the base unit of its dimension."""

    dimension: str
    """Empty for a plain count."""
    value: float
    step: float = 0
    """The worth of the last significant digit: 100 for "1,200"."""
    unit: float = 1
    doubtful: bool = False
    """Possible but not the usual reading, as 1.5 is for "1,500"."""


class Day(NamedTuple):
    """A date. A part that is not given is 0."""

    year: int
    month: int = 0
    day: int = 0


@dataclass(slots=True, eq=False)
class Figure:
    text: str
    start: int
    end: int
    readings: tuple[Reading, ...] = ()
    days: tuple[Day, ...] = ()
    amount: float | None = None
    """The number as written, before its scale and unit."""
    scale: float = 1
    hedge: Hedge = Hedge.NONE
    hedge_start: int = 0
    label: bool = False
    """It names a thing ("section 4", "third") and measures nothing."""
    partner: "Figure | None" = None
    """The other end of its range."""
    shares_unit: bool = False
    """One end of its range is written without the unit or scale, as in "5 to 10 mg"."""

    @property
    def dimension(self) -> str:
        return "date" if self.days else self.readings[0].dimension

    @property
    def key(self) -> str:
        """The same for every spelling of a value."""
        if self.days:
            return "-".join(map(str, self.days[0]))
        return f"{self.readings[0].value:.12g}"
