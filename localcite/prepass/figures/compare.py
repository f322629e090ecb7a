"""Match each figure of a statement against the passages chosen as its evidence."""

from collections.abc import Sequence
from dataclasses import dataclass

from localcite.prepass.figures.agreement import Agreement, agreement
from localcite.prepass.figures.conflict import Conflict, Pairing, find_conflict
from localcite.prepass.figures.reading import figures_in
from localcite.prepass.figures.types import Figure, Hedge

MAX_COMPARISONS = 20_000
"""Of one figure with another. A statement's further figures are reported as absent."""

_OFTEN_NO_FIGURE = frozenset({"one", "first", "second"})


@dataclass(frozen=True, slots=True)
class FigureCheck:
    respelt: str
    """The statement with its figures in the source's spelling, so a model need do no arithmetic."""
    matched: int = 0
    absent: tuple[str, ...] = ()
    """Figures with no equal in the passages. They may be derived, so this is no verdict."""
    conflict: Conflict | None = None
    """Another value or unit for the same quantity. This is final."""


def compare_figures(statement: str, passages: Sequence[str]) -> FigureCheck:
    """Compare the figures of a statement, by value, with those of a few source sentences."""
    figures = figures_in(statement)
    if not figures:
        return FigureCheck(statement)
    given = [(figure, index) for index, text in enumerate(passages) for figure in figures_in(text)]
    matched, absent, conflict = 0, [], None
    twins: dict[Figure, Pairing] = {}
    limit = max(1, MAX_COMPARISONS // max(1, len(given)))
    for claimed in figures[:limit]:
        pairings = [Pairing(agreement(claimed, figure), figure, index) for figure, index in given]
        best = _best(claimed, pairings)
        if best and best.agreement >= Agreement.BACKED:
            matched += 1
            if _is_twin(best, pairings):
                twins[claimed] = best
        elif claimed.text.lower() not in _OFTEN_NO_FIGURE:
            absent.append(claimed.text)
        conflict = conflict or find_conflict(statement, claimed, passages, pairings)
    absent += [figure.text for figure in figures[limit:]]
    return FigureCheck(_respell(statement, twins), matched, tuple(absent), conflict)


def _best(claimed: Figure, pairings: list[Pairing]) -> Pairing | None:
    return max(
        pairings,
        key=lambda pairing: (
            pairing.agreement,
            pairing.figure.text == claimed.text,
            pairing.figure.shares_unit == claimed.shares_unit,
        ),
        default=None,
    )


def _is_twin(best: Pairing, pairings: list[Pairing]) -> bool:
    """It is equal, or the only value that rounds to the claimed one."""
    rounded = {each.figure.key for each in pairings if each.agreement is Agreement.ROUNDED}
    return best.agreement is Agreement.EQUAL or rounded == {best.figure.key}


def _respell(statement: str, twins: dict[Figure, Pairing]) -> str:
    pieces, done = [], 0
    for claimed, twin in twins.items():
        if _reads_alike(claimed, twin.figure) or not _can_stand_in(claimed, twins):
            continue
        # "Nearly 100" for 98 must not become "nearly 98".
        drops_hedge = claimed.hedge is Hedge.NEARLY and twin.agreement is Agreement.ROUNDED
        start = max(done, claimed.hedge_start) if drops_hedge else claimed.start
        pieces += [statement[done:start], twin.figure.text]
        done = claimed.end
    return "".join(pieces) + statement[done:]


def _reads_alike(claimed: Figure, actual: Figure) -> bool:
    """Respelling would gain nothing ("26-day", "26 days") or garble a label ("phase 1/2")."""
    ours, theirs = (f.text.lower().replace("-", " ").removesuffix("s") for f in (claimed, actual))
    return ours == theirs or claimed.label != actual.label


def _can_stand_in(claimed: Figure, twins: dict[Figure, Pairing]) -> bool:
    """The ends of "5 to 10 mg" lean on each other, so they are replaced together or not at all."""
    actual = twins[claimed].figure
    if not (claimed.shares_unit or actual.shares_unit):
        return True
    return (
        claimed.partner in twins
        and actual.partner is not None
        and twins[claimed.partner].figure is actual.partner
        and (claimed.start < claimed.partner.start) == (actual.start < actual.partner.start)
    )
