"""Read one date or time of day."""

import re

from localcite.prepass.figures.types import Day, Figure, Reading

_MONTH_NAMES = (
    "january jan januar janvier enero",
    "february feb februar février febrero",
    "march mar märz marzo",
    "april apr avril abril",
    "may mai mayo",
    "june jun juni juin junio",
    "july jul juli juillet julio",
    "august aug août agosto",
    "september sep sept septembre septiembre",
    "october oct oktober octobre octubre",
    "november nov novembre noviembre",
    "december dec dezember décembre diciembre",
)
MONTHS = {name: month for month, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}

# The verbs "may" and "march" are no months.
_MONTH = rf"(?!may|march|mar\b)(?P<month>(?i:{'|'.join(MONTHS)}))\b"
_DAY = r"(?P<day>3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th|er)?(?![^\W年月日]|[.,:]\d|%)"
_YEAR = r"(?P<year>[12]\d{3})(?!\d|[.,]\d)"
_NAMED = tuple(
    re.compile(pattern)
    for pattern in (
        rf"{_MONTH}\.?\s{_DAY}(?:\s?,?\s{_YEAR})?",
        rf"{_MONTH}\.?,?\s(?:of |de )?{_YEAR}",
        rf"{_DAY}\.?[\s-](?:of |de )?{_MONTH}(?:\.?,?[\s-](?:de )?{_YEAR})?",
        rf"{_YEAR}([-/.])(?P<month>1[0-2]|0?[1-9])\2(?P<day>3[01]|[12]\d|0?[1-9])(?!\d)",
        rf"{_YEAR}年(?P<month>1[0-2]|0?[1-9])月(?:(?P<day>\d\d?)日)?",
        r"(?P<month>1[0-2]|0?[1-9])月(?P<day>\d\d?)日",
    )
)
_NUMERIC = re.compile(r"(\d\d?)([-/.])(\d\d?)\2([12]\d{3}|(?<=/)\d\d)(?!\d)")
_CLOCK = re.compile(
    r"(?P<hour>2[0-4]|[01]?\d)(?:(?P<colon>[:.])(?P<minute>[0-5]?\d)(?::(?P<second>[0-5]\d))?)?"
    r"(?:\s?(?P<half>[ap])(?:\.\s?m\.?|m\b)|(?P<oclock> o['’]clock))?(?!\d)",
    re.IGNORECASE,
)
NAMED_HOURS = {"noon": 12, "midday": 12, "midnight": 0}


def read_date(text: str, start: int) -> Figure | None:
    for pattern in _NAMED:
        if found := pattern.match(text, start):
            parts = found.groupdict("0")
            month = parts["month"]
            number = int(month) if month.isdecimal() else MONTHS.get(month.lower(), 0)
            day = Day(int(parts.get("year", 0)), number, int(parts.get("day", 0)))
            return Figure(found[0], start, found.end(), days=(day,))
    if found := _NUMERIC.match(text, start):
        first, second, year = int(found[1]), int(found[3]), int(found[4])
        days = tuple(
            Day(year + century, month, day)
            for century in ((2000, 1900) if year < 100 else (0,))
            for day, month in dict.fromkeys(((first, second), (second, first)))
            if 1 <= month <= 12 and 1 <= day <= 31
        )
        if days:
            return Figure(found[0], start, found.end(), days=days)
    return None


def read_time(text: str, start: int) -> Figure | None:
    found = _CLOCK.match(text, start)
    if not found or not (found["half"] or found["oclock"] or found["colon"] == ":"):
        return None
    hour = int(found["hour"])
    if found["half"] and hour <= 12:
        hours = [hour % 12 + 12 * (found["half"] in "pP")]
    else:
        hours = [hour % 24, (hour + 12) % 24] if 1 <= hour <= 12 else [hour % 24]
    minutes = int(found["minute"] or 0) + int(found["second"] or 0) / 60
    readings = tuple(
        Reading("clock", 60 * each + minutes, doubtful=each != hours[0]) for each in hours
    )
    return Figure(found[0], start, found.end(), readings, amount=None if minutes else hour)
