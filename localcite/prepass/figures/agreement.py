"""How the value of a claimed figure stands to that of a source's figure."""

import enum
import math

from localcite.prepass.figures.types import Day, Figure, Hedge, Reading

PLAIN_ROUNDING = 0.01
HEDGED_ROUNDING = 0.10
_NEAR_A_BOUND = 0.5
_PRECISE = {Hedge.NONE, Hedge.EXACTLY}
_APPROXIMATE = (Hedge.ABOUT, Hedge.NEARLY)
_DIRECTION = {Hedge.ABOVE: 1, Hedge.BELOW: -1, Hedge.UP_TO: -1}


class Agreement(enum.IntEnum):
    """From worst to best."""

    UNRELATED = enum.auto()
    """Not the same sort of figure: a date and a price."""
    DIFFERENT = enum.auto()
    POSSIBLE = enum.auto()
    """Neither backed nor denied: 120 where the source has "over 100"."""
    BACKED = enum.auto()
    """Backed, but one cannot stand for the other: "over 100" where the source has 120."""
    ROUNDED = enum.auto()
    EQUAL = enum.auto()


def agreement(claimed: Figure, actual: Figure) -> Agreement:
    if claimed.days and actual.days:
        best = max(_of_days(ours, theirs) for ours in claimed.days for theirs in actual.days)
        if best is Agreement.DIFFERENT and {claimed.hedge, actual.hedge} - _PRECISE:
            return Agreement.POSSIBLE  # "before 2020" and "in 2018"
        return best if len(claimed.days) == len(actual.days) == 1 else min(best, Agreement.BACKED)
    best = Agreement.UNRELATED
    for ours in claimed.readings:
        for theirs in actual.readings:
            if ours.dimension != theirs.dimension:
                continue
            if not (ours.doubtful or theirs.doubtful):
                best = max(best, _of_values(claimed, ours, actual, theirs))
            elif _equal(ours, theirs):
                best = max(best, Agreement.BACKED)
    if best is not Agreement.UNRELATED:
        return best
    if claimed.amount is not None and claimed.amount == actual.amount:
        # A table often keeps its unit in the header.
        both_have_units = not {claimed.readings[0].dimension, actual.readings[0].dimension} & {
            "",
            "rank",
        }
        return Agreement.DIFFERENT if both_have_units else Agreement.BACKED
    if claimed.amount is not None and any(claimed.amount == day.day for day in actual.days):
        return Agreement.POSSIBLE
    return best


def _of_days(ours: Day, theirs: Day) -> Agreement:
    shared = [(a, b) for a, b in zip(ours, theirs, strict=True) if a and b]
    if not shared:
        return Agreement.UNRELATED
    if any(a != b for a, b in shared):
        return Agreement.DIFFERENT
    if len(shared) < sum(map(bool, ours)):
        return Agreement.POSSIBLE
    return Agreement.EQUAL if ours == theirs or ours.day else Agreement.BACKED


def _equal(ours: Reading, theirs: Reading) -> bool:
    return math.isclose(ours.value, theirs.value, rel_tol=1e-14, abs_tol=1e-13 * ours.step)


def _of_values(claimed: Figure, ours: Reading, actual: Figure, theirs: Reading) -> Agreement:
    if _equal(ours, theirs):
        return Agreement.EQUAL
    if claimed.hedge in _PRECISE and (claimed.label or actual.label):
        return Agreement.DIFFERENT
    gap = abs(ours.value - theirs.value)
    share = gap / abs(theirs.value) if theirs.value else math.inf
    if claimed.hedge in _DIRECTION or actual.hedge in _DIRECTION:
        return _of_bounds(claimed.hedge, actual.hedge, theirs.value - ours.value, share)
    if ours.dimension == "clock":
        return (
            Agreement.DIFFERENT if {claimed.hedge, actual.hedge} <= _PRECISE else Agreement.POSSIBLE
        )
    if claimed.hedge is Hedge.EXACTLY:
        return Agreement.DIFFERENT
    hedged = claimed.hedge in _APPROXIMATE
    # "About 90%" does not stretch to 85%, and "100%" means all.
    step = min(ours.step, 5) if ours.dimension == "percent" else ours.step
    rounds = gap <= step / 2 * (1 + 1e-9)
    if rounds and share < (HEDGED_ROUNDING if hedged else PLAIN_ROUNDING):
        overshoots = claimed.hedge is Hedge.NEARLY and abs(theirs.value) > abs(ours.value)
        says_all = not hedged and ours[:2] == ("percent", 100)
        may_be_a_year = not hedged and (claimed.days or actual.days)
        return Agreement.BACKED if overshoots or says_all or may_be_a_year else Agreement.ROUNDED
    coarsest = max(ours.step, theirs.step)
    if hedged or actual.hedge in _APPROXIMATE:
        close = share < HEDGED_ROUNDING or (gap <= coarsest / 2 and share < _NEAR_A_BOUND)
    elif ours.unit != theirs.unit:
        close = share < HEDGED_ROUNDING
    else:
        close = share < PLAIN_ROUNDING and gap < coarsest * (1 - 1e-9)
    # A table "in thousands" leaves the scale off its figures.
    unscaled = actual.scale == 1 < claimed.scale and any(
        math.isclose(ours.value, theirs.value * scale, rel_tol=0.05) for scale in (1e3, 1e6, 1e9)
    )
    return Agreement.POSSIBLE if close or unscaled else Agreement.DIFFERENT


def _of_bounds(ours: Hedge, theirs: Hedge, excess: float, share: float) -> Agreement:
    """`excess` is by how much the source's value is the greater."""
    if ours is theirs is Hedge.UP_TO:
        return Agreement.POSSIBLE if share < PLAIN_ROUNDING else Agreement.DIFFERENT
    our_way, their_way = _DIRECTION.get(ours, 0), _DIRECTION.get(theirs, 0)
    if our_way * excess > 0:
        # "At least 18" does not restate a rule of "at least 21".
        backed = share < {0: _NEAR_A_BOUND, our_way: HEDGED_ROUNDING}.get(their_way, 0)
        return Agreement.BACKED if backed else Agreement.POSSIBLE
    hedged = ours in _APPROXIMATE or theirs in _APPROXIMATE
    if their_way * excess < 0 or share < (HEDGED_ROUNDING if hedged else PLAIN_ROUNDING):
        return Agreement.POSSIBLE
    return Agreement.DIFFERENT
