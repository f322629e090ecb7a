"""Read one number, in digits or in words."""

import re
import unicodedata
from typing import NamedTuple

from localcite.prepass.figures.units import SCALES

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""

CARDINALS = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), 2)
}
ORDINALS = {word: value for value, word in enumerate(_ORDINALS.split(), 1)} | {"thirtieth": 30}
_PARTS = {"half": 2, "quarter": 4} | {word: n for word, n in ORDINALS.items() if 3 <= n <= 10}

_UNDER_100 = (
    rf"(?:(?:{'|'.join(_TENS.split())})(?:(?:[- ]| - )(?:{'|'.join(_SMALL.split()[1:10])})\b)?"
    rf"|{'|'.join(_SMALL.split())})\b"
)
_BIG = r"(?:hundred|thousand|million|billion|trillion|dozen)\b"
_WORDS = re.compile(
    rf"(?:{_UNDER_100}|a(?= {_BIG}))"
    rf"(?:(?:[- ]{_BIG}){{1,2}}(?: and)? {_UNDER_100}){{0,6}}"
    rf"(?: point(?: (?:{'|'.join(_SMALL.split()[:10])})\b){{1,6}})?",
    re.IGNORECASE | re.ASCII,
)
_LAST_SCALES = re.compile(rf"(?: {_BIG}){{1,2}}", re.IGNORECASE | re.ASCII)
_ORDINAL = re.compile(
    rf"(?:({'|'.join(_TENS.split())})-)?({'|'.join(ORDINALS)})\b|(\d{{1,4}})(?:st|nd|rd|th)\b",
    re.IGNORECASE | re.ASCII,
)
_SHARE = re.compile(
    rf"(?:(?P<top>a|{_UNDER_100})[- ](?P<part>{'|'.join(_PARTS)})s?|half)(?= of\b)"
    rf"|(?P<many>{_UNDER_100})[- ](?P<parts>{'|'.join(_PARTS)})s\b",
    re.IGNORECASE | re.ASCII,
)
_HALF_A = re.compile(r"half an?(?= )", re.IGNORECASE)
_DIGITS = re.compile(
    r"\d{1,3}(?:[ \u00a0\u202f\u2009'’]\d{3}(?!\d)){1,4}(?:[.,]\d+)?|\d+(?:[.,]\d+)*|\.\d+"
)
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}(?:\.\d+)?")
_PLAIN = re.compile(r"\d*\.?\d+")
_SWAP_SEPARATORS = str.maketrans(",.", ".,")
_FRACTION = re.compile(r"(?P<top>[1-9])[/⁄](?P<bottom>[2-9]|10|16)(?![\d/])|(?P<sign>[¼-¾⅓-⅞])")
_AND_A_HALF = re.compile(r"[- ]and[- ]a[- ]half\b")
_MAX_DIGITS = 15


class Number(NamedTuple):
    end: int
    values: tuple[float, ...]
    """The usual reading first; none for digits that are no number, such as 2.1.3."""
    step: float = 1


def read_number(text: str, start: int) -> Number | None:
    """The cardinal number that begins at `start`."""
    if fraction := _FRACTION.match(text, start):
        return Number(fraction.end(), (_fraction(fraction),), 0)
    if half := _HALF_A.match(text, start):
        return Number(half.end(), (0.5,), 0.1)
    if digits := _DIGITS.match(text, start):
        number = _from_digits(digits)
    elif words := _WORDS.match(text, start):
        number = _from_words(words)
    else:
        return None
    if len(number.values) == 1:
        if fraction := _FRACTION.match(text, number.end + text.startswith(" ", number.end)):
            return Number(fraction.end(), (number.values[0] + _fraction(fraction),), 0)
        if half := _AND_A_HALF.match(text, number.end):
            return Number(half.end(), (number.values[0] + 0.5,), 0.1)
    return number


def read_ordinal(text: str, start: int) -> Number | None:
    if not (found := _ORDINAL.match(text, start)):
        return None
    tens, word, digits = (part.lower() for part in found.groups(""))
    return Number(found.end(), (int(digits or CARDINALS.get(tens, 0) + ORDINALS[word]),))


def read_share(text: str, start: int) -> Number | None:
    """A part of a whole in words: "two thirds", "half of"."""
    if not (found := _SHARE.match(text, start)):
        return None
    top = CARDINALS.get((found["top"] or found["many"] or "a").lower(), 1)
    return Number(found.end(), (top / _PARTS[(found["part"] or found["parts"] or "half").lower()],))


def _fraction(found: re.Match[str]) -> float:
    if found["sign"]:
        return unicodedata.numeric(found["sign"])
    return int(found["top"]) / int(found["bottom"])


def _from_digits(found: re.Match[str]) -> Number:
    written = re.sub(r"[^\d.,]", "", found[0])
    if sum(map(str.isdigit, written)) > _MAX_DIGITS:
        return Number(found.end(), ())
    forms = [
        form.replace(",", "")
        for form in dict.fromkeys((written, written.translate(_SWAP_SEPARATORS)))
        if _PLAIN.fullmatch(form) or _GROUPED.fullmatch(form)
    ]
    if not forms:
        return Number(found.end(), ())
    whole, _, decimals = forms[0].partition(".")
    step = 10.0 ** -len(decimals) if decimals else _step(whole)
    return Number(found.end(), tuple(map(float, forms)), step)


def _from_words(found: re.Match[str]) -> Number:
    whole, _, decimals = found[0].lower().partition(" point ")
    words = re.split("[- ]+", whole)
    total = group = 0.0
    for word in words:
        if word not in SCALES:
            group += CARDINALS.get(word, word == "a")
        elif SCALES[word] < 1000:
            group *= SCALES[word]
        else:
            total, group = total + group * SCALES[word], 0
    if decimals:
        digits = "".join(str(CARDINALS[word]) for word in decimals.split())
        return Number(found.end(), (total + group + float(f".{digits}"),), 10.0 ** -len(digits))
    if total and (last := _LAST_SCALES.match(found.string, found.end())):
        # In "two thousand five hundred" the last scale word belongs to the last group alone.
        for word in last[0].lower().split():
            group *= SCALES[word]
        return Number(last.end(), (total + group,), _step(f"{total + group:.0f}"))
    return Number(found.end(), (total + group,), _step(f"{total + group:.0f}"))


def _step(digits: str) -> float:
    significant = digits.rstrip("0")
    return 10.0 ** (len(digits) - len(significant)) if significant else 1
