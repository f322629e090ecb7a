"""Find the figures in a sentence, with their units, hedges and ranges."""

import functools
import itertools
import re

from localcite.prepass.figures.dates import MONTHS, NAMED_HOURS, read_date, read_time
from localcite.prepass.figures.numbers import (
    CARDINALS,
    ORDINALS,
    Number,
    read_number,
    read_ordinal,
    read_share,
)
from localcite.prepass.figures.types import Day, Figure, Hedge, Reading
from localcite.prepass.figures.units import CURRENCIES, SCALES, UNITS, Unit, units_spelt

_LETTER = "A-Za-zÀ-ÖØ-öø-ɏͰ-ӿ"
_START = re.compile(
    rf"(?<![\d.])\.\d|\d+|[¼-¾⅓-⅞]|\b[Aa](?= (?:hundred|thousand|[mb]illion|dozen|third|quarter|"
    rf"fifth|tenth))|[{_LETTER}]{{3,}}"
)
_OPENERS = frozenset({"a", "half", *CARDINALS, *ORDINALS, *MONTHS, *NAMED_HOURS})


def _any_of(spellings: list[str]) -> str:
    longest_first = sorted(spellings, key=len, reverse=True)
    return "|".join(re.escape(spelling).replace(r"\ ", r"[\s-]") for spelling in longest_first)


_END = rf"(?![{_LETTER}²³]|(?<=[{_LETTER}])\d|(?<=[$€£¥₹])\s?\d)"
_SCALE = re.compile(rf"[\s-]?({_any_of(list(SCALES))}){_END}", re.IGNORECASE)
_UNIT = re.compile(rf"[\s-]?({_any_of(list(UNITS))}){_END}", re.IGNORECASE)
_PER = re.compile(r"\s?/|\sper(?=\s)")
_POWER = re.compile(r"[eE]([-+]?\d\d?)\b|\s?[x×]\s?10(?:\^([-−]?\d\d?)|(⁻?[⁰¹²³⁴-⁹]{1,2}))")
_PLAIN_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻−", "0123456789--")
_CURRENCY = re.compile(
    rf"(?<![{_LETTER}])(?:(?:US|CA?|AU?)\$|USD|EUR|GBP|JPY|CNY|RMB|INR|CHF|CAD|AUD|Rs)\s?$"
    r"|[$€£¥₹]\s?$"
)
_MINUS = re.compile(r"(?:(?<![^\s(\[=:~])(?<![\d%] )[-–]|−|\b(?<!or )(?:minus|negative) )$")
_GLUED = re.compile(rf"[{_LETTER}_][-‑]?$|\d[.^]$")
_RUNS_ON = re.compile(rf"[{_LETTER}_²³^]|[-/]\d+[-/]\d")
_REST_OF_NAME = re.compile(r"[A-Za-z\d]*(?:[-/.,^]\d+)*")
_LABEL = re.compile(
    r"(?:\b(?:article|chapter|clause|day|fig|figure|grade|item|level|line|model|no|number|page"
    r"|paragraph|part|passage|phase|room|route|rule|section|stage|step|table|tier|type|version"
    r"|week|year)\.? |[#§] ?|\b(?!(?:About|Around|Over|Only|Some|Nearly|Almost|The|All|In|By|On"
    r"|Of|At|With|From|Since|Take)\b)[A-Z][A-Za-z]+ )$"
)
_NOT_A_COUNT = re.compile(r"(?i:\b(?:the|no|any|each|every|this|that|which) )$")
_AFTER_A_PRONOUN = re.compile(r"['’]s| (?:of|another|can|must|should|may|might)\b")
_NOT_A_RANK = re.compile(r"[Tt]hird[- ][Pp]art(?:y|ies)")
_ONE_OF_TWO_HALVES = re.compile(r"\b(?:first|second|last|latter|other)[- ]$", re.IGNORECASE)
_HEDGES = {
    Hedge.EXACTLY: "exactly|precisely",
    Hedge.ABOUT: r"about|around|approx(?:imately|\.)?|roughly|some|circa|ca\.|close to|estimated"
    r"(?: at)?|near|~|≈|etwa|rund|environ|约",
    Hedge.NEARLY: "nearly|almost|just under",
    Hedge.UP_TO: "up to|at most|(?:no|not) (?:more than|exceed(?:ing)?)|(?:a )?maximum of|within",
    Hedge.ABOVE: "(?:no|not) (?:less|fewer) than|(?:more|greater|higher|longer|older|later) than"
    "|over|above|at least|(?:a )?minimum of|in excess of|upwards of|exceed(?:s|ed|ing)?|after"
    "|surpass(?:es|ed)?|topped|>=?|≥|mehr als|über|plus de|más de|超过",
    Hedge.BELOW: "(?:less|fewer|lower|shorter|younger) than|under|below|before|<=?|≤"
    "|weniger als|moins de|menos de",
}
_HEDGE = re.compile(
    rf"(?<![{_LETTER}])(?:"
    + "|".join(f"(?P<{hedge.name}>{words})" for hedge, words in _HEDGES.items())
    + r")\s?(?:an? )?$",
    re.IGNORECASE,
)
_HEDGE_AFTER = re.compile(
    r"(?P<ABOVE>\+|[- ]plus\b| (?:or|and) (?:more|over|above|older|higher|longer|greater|better)\b)"
    r"|(?P<BELOW> (?:or|and) (?:less|fewer|under|below|younger|lower)\b)"
    r"|(?P<ABOUT> or so\b)|(?P<EXACTLY> exactly\b)"
)
_RANGE = re.compile(r"\s?[-–—]\s?|[- ](?:to|through|until|or)[- ]")
_BETWEEN = re.compile(r"[Bb]etween (?:\w+ ){0,3}$")
_LOOK_BACK = 24
_CACHED_LENGTH = 2_000


def figures_in(text: str) -> tuple[Figure, ...]:
    """Every figure in the text, in order."""
    return _cached(text) if len(text) <= _CACHED_LENGTH else _read_all(text)


def _read_all(text: str) -> tuple[Figure, ...]:
    figures: list[Figure] = []
    done = 0
    for found in _START.finditer(text):
        start, word = found.start(), found[0].lower()
        if start < done or (word.isalpha() and word not in _OPENERS):
            continue
        figure = _read_one(text, start, word, figures[-1].end if figures else 0)
        if figure:
            _find_hedge(text, figure)
            figures.append(figure)
            done = figure.end
        elif not word.isalpha() and (name := _REST_OF_NAME.match(text, found.end())):
            done = name.end()
    for low, high in itertools.pairwise(figures):
        if not low.partner and _is_range(text, low, high):
            _join(low, high)
    return tuple(figures)


_cached = functools.lru_cache(maxsize=8_192)(_read_all)


def _before(pattern: re.Pattern[str], text: str, end: int, floor: int = 0) -> re.Match[str] | None:
    return pattern.search(text, max(floor, end - _LOOK_BACK), end)


def _read_one(text: str, start: int, word: str, floor: int) -> Figure | None:
    """The figure at `start`; `floor` is where the one before it ends."""
    if word in NAMED_HOURS:
        end = start + len(word)
        return Figure(text[start:end], start, end, (Reading("clock", 60 * NAMED_HOURS[word]),))
    if word in MONTHS:
        return read_date(text, start)
    currency = _CURRENCY.search(text, max(floor, start - 4), start)
    if not currency:
        if _GLUED.search(text, max(floor, start - 2), start):
            return None
        if word.isalpha():
            if _NOT_A_RANK.match(text, start) or (
                word == "half" and _before(_ONE_OF_TWO_HALVES, text, start)
            ):
                return None
            if share := read_share(text, start):
                readings = (Reading("percent", 100 * share.values[0], 5),)
                return Figure(
                    text[start : share.end], start, share.end, readings, hedge=Hedge.ABOUT
                )
        elif moment := read_date(text, start) or read_time(text, start):
            return moment
        if rank := read_ordinal(text, start):
            readings = (Reading("rank", rank.values[0]),)
            return Figure(
                text[start : rank.end], start, rank.end, readings, (), rank.values[0], label=True
            )
    number = read_number(text, start)
    return _read_amount(text, start, number, currency, floor) if number and number.values else None


def _read_amount(
    text: str, start: int, number: Number, currency: re.Match[str] | None, floor: int
) -> Figure | None:
    written = text[start : number.end]
    start = currency.start() if currency else start
    minus = _before(_MINUS, text, start, floor)
    start, sign = (minus.start(), -1) if minus else (start, 1)
    end, senses = _read_senses(text, number.end, units_spelt(currency[0]) if currency else ())
    if _RUNS_ON.match(text, end):
        return None
    readings = tuple(
        Reading(
            unit.dimension,
            sign * value * scale * unit.factor + unit.offset,
            number.step * scale * unit.factor,
            unit.factor,
            unit.doubtful or value != number.values[0],
        )
        for value in number.values
        for scale, unit in senses
    )
    figure = Figure(
        text[start:end], start, end, readings, (), sign * number.values[0], senses[0][0]
    )
    if figure.text != written:
        return figure
    if written.lower().startswith("half") or (
        written.lower() == "one"
        and (_AFTER_A_PRONOUN.match(text, end) or _before(_NOT_A_COUNT, text, start))
    ):
        return None
    if written.isdecimal() and len(written) == 4 and 1500 <= int(written) <= 2100:
        figure.days = (Day(int(written)),)
    else:
        is_code = written.isdecimal() and (
            written.startswith("0") or (len(written) > 4 and number.step < 100)
        )
        figure.label = (is_code and written != "0") or bool(_before(_LABEL, text, start))
    return figure


def _read_senses(
    text: str, end: int, currency: tuple[Unit, ...]
) -> tuple[int, list[tuple[float, Unit]]]:
    """Each scale and unit that the text after a number may mean, and where that text ends."""
    scale = 1.0
    if power := _POWER.match(text, end):
        scale, end = 10.0 ** int("".join(power.groups("")).translate(_PLAIN_DIGITS)), power.end()
    for _ in range(2):
        found = _SCALE.match(text, end)
        if not found or (found[1] == "m" and not currency and _PER.match(text, found.end())):
            break
        word = found[1].lower()
        if len(word) == 1 and word.isascii() and not currency:
            if found[1] == "m" and not _read_unit(text, found.end())[1]:
                return found.end(), [(scale * 1e6, Unit("")), (scale, Unit("length"))]
            if found[0] not in ("k", "K", "m", "M", "B"):
                break
        scale, end = scale * SCALES.get(word, 1), found.end()
    unit_end, units = _read_unit(text, end)
    if currency:
        named = tuple(unit for unit in units if unit.dimension in CURRENCIES and unit.factor == 1)
        end, units = (unit_end, named) if named else (end, currency)
    else:
        end = unit_end
    return end, [(scale, unit) for unit in units or (Unit(""),)]


def _read_unit(text: str, start: int) -> tuple[int, tuple[Unit, ...]]:
    found = _UNIT.match(text, start)
    if not found or not (units := units_spelt(found[1])):
        return start, ()
    if found[1] == '"' and (found[0] != '"' or _closes_quotation(text, start)):
        return start, ()
    per = _PER.match(text, found.end())
    below = per and _UNIT.match(text, per.end())
    for divisor in units_spelt(below[1]) if below else ():
        # "5 mg per day" is also written "5 mg daily", so such a period stays an ordinary word.
        if below and (divisor.dimension != "time" or units[0].dimension == "length"):
            return below.end(), tuple(
                Unit(f"{unit.dimension}/{divisor.dimension}", unit.factor / divisor.factor)
                for unit in units
            )
    return found.end(), units


def _closes_quotation(text: str, at: int) -> bool:
    opener = text.rfind('"', max(0, at - 500), at)
    return opener >= 0 and not text[opener - 1 : opener].strip(" ([")


def _find_hedge(text: str, figure: Figure) -> None:
    before = _before(_HEDGE, text, figure.start)
    figure.hedge_start = before.start() if before else figure.start
    if (found := before or _HEDGE_AFTER.match(text, figure.end)) and found.lastgroup:
        figure.hedge = Hedge[found.lastgroup]


def _is_range(text: str, low: Figure, high: Figure) -> bool:
    gap = text[low.end : high.start]
    return bool(_before(_BETWEEN, text, low.start) if gap == " and " else _RANGE.fullmatch(gap))


def _join(low: Figure, high: Figure) -> None:
    """Make two figures a range, whose ends share a hedge and what only one of them spells out."""
    low.partner, high.partner = high, low
    if high.hedge is Hedge.NONE:
        high.hedge = low.hedge
    if low.days and low.amount and len(high.text) == 2 and high.text.isdecimal():
        high.days = (Day(low.days[0].year // 100 * 100 + int(high.text)),)  # 2018–19
        low.shares_unit = high.shares_unit = True
    if low.days or high.days or low.amount is None or not high.amount:
        return
    low.label = high.label = low.label and not high.dimension
    if low.dimension and not high.dimension:
        unit = low.readings[0].unit
        high.readings = tuple(_scaled(reading, unit, low.dimension) for reading in high.readings)
        low.shares_unit = high.shares_unit = True
    if "clock" in (low.dimension, high.dimension):
        return
    lends_scale = low.scale == 1 and high.scale > 1 and low.amount < high.amount
    if lends_scale or (high.dimension and not low.dimension):
        scale = high.scale if lends_scale else 1
        low.readings = tuple(
            sense._replace(
                value=sense.value
                + (low.amount * low.scale * scale - high.amount * high.scale) * sense.unit,
                step=low.readings[0].step * scale * sense.unit,
            )
            for sense in high.readings
        )
        low.shares_unit = high.shares_unit = True


def _scaled(reading: Reading, unit: float, dimension: str) -> Reading:
    return Reading(dimension, reading.value * unit, reading.step * unit, unit, reading.doubtful)
