"""Units, currencies and scale words, each with its worth in a base unit."""

from typing import NamedTuple


class Unit(NamedTuple):
    dimension: str
    factor: float = 1
    offset: float = 0
    doubtful: bool = False


_DAY = 86_400
_YEAR = 365.25 * _DAY

# Spellings are separated by commas, and a final "+" adds the plural. One listed twice is ambiguous.
_MEASURES: dict[str, dict[str, float]] = {
    "percent": {"%, ％, percent, per cent, pct, prozent, por ciento, pour cent": 1, "‰": 0.1},
    "points": {"percentage point+, percent point+, pp, % point+": 1, "basis point+, bp+": 0.01},
    "USD": {"$, us$, usd, dollar+, us dollar+, 美元": 1, "cent+, ¢": 0.01},
    "EUR": {"€, eur, euro+, 欧元": 1, "cent+": 0.01},
    "GBP": {"£, gbp, pound+, pounds sterling": 1, "pence": 0.01},
    "JPY": {"¥, jpy, yen, 円": 1},
    "CNY": {"¥, cny, rmb, yuan, 元": 1},
    "INR": {"₹, inr, rs, rupee+": 1},
    "CHF": {"chf, swiss franc+, franc+": 1},
    "CAD": {"c$, ca$, cad, canadian dollar+": 1},
    "AUD": {"a$, au$, aud, australian dollar+": 1},
    "mass": {
        "ng, nanogram+": 1e-9,
        "mcg, µg, μg, ug, microgram+": 1e-6,
        "mg, milligram+": 1e-3,
        "g, gram+, gramme+": 1,
        "kg+, kilo+, kilogram+": 1e3,
        "tonne+, metric ton+, ton+": 1e6,
        "ton+": 907_184.74,
        "oz, ounce+": 28.349523125,
        "lb+, pound+": 453.59237,
    },
    "volume": {
        "µl, μl, microlitre+, microliter+": 1e-6,
        "ml, cc, millilitre+, milliliter+": 1e-3,
        "cl": 0.01,
        "dl, decilitre+, deciliter+": 0.1,
        "l, L, litre+, liter+": 1,
        "m3, m³, cubic metre+, cubic meter+": 1e3,
        "tsp, teaspoon+": 0.005,
        "tbsp, tablespoon+": 0.015,
        "fl oz, fluid ounce+": 0.0295735,
        "gal, gallon+": 3.785411784,
        "gallon+": 4.54609,
    },
    "length": {
        "nm, nanometre+, nanometer+": 1e-9,
        "µm, μm, micron+, micrometre+, micrometer+": 1e-6,
        "mm, millimetre+, millimeter+": 1e-3,
        "cm, centimetre+, centimeter+": 0.01,
        "m, metre+, meter+": 1,
        "km, kilometre+, kilometer+": 1e3,
        'inch, inches, ", ″': 0.0254,
        "ft, foot, feet": 0.3048,
        "yd, yard+": 0.9144,
        "mi, mile+": 1609.344,
    },
    "area": {
        "m2, m², sq m, square metre+, square meter+": 1,
        "km2, km², sq km, square kilometre+, square kilometer+": 1e6,
        "sq ft, square foot, square feet": 0.09290304,
        "sq mi, square mile+": 2_589_988.11,
        "ha, hectare+": 1e4,
        "acre+": 4046.8564,
    },
    "time": {
        "ms, millisecond+": 1e-3,
        "sec+, second+": 1,
        "min+, minute+": 60,
        "h, hr+, hour+": 3600,
        "day+": _DAY,
        "wk+, week+": 7 * _DAY,
        "month+": _YEAR / 12,
        "yr+, year+": _YEAR,
        "decade+": 10 * _YEAR,
    },
    "length/time": {"kph, kmh, km/h": 1 / 3.6, "mph": 0.44704, "m/s": 1},
    "data": {
        "bit+": 0.125,
        "byte+": 1,
        "kb, kilobyte+": 1e3,
        "mb, megabyte+": 1e6,
        "gb, gigabyte+": 1e9,
        "tb, terabyte+": 1e12,
        "Mb, mbit, megabit+": 1e6 / 8,
        "Gb, gbit, gigabit+": 1e9 / 8,
        "kib": 2**10,
        "mib": 2**20,
        "gib": 2**30,
        "tib": 2**40,
    },
    "data/time": {"kbps": 1e3 / 8, "mbps": 1e6 / 8, "gbps": 1e9 / 8, "MBps": 1e6, "GBps": 1e9},
    "power": {
        "mW, milliwatt+": 1e-3,
        "W, watt+": 1,
        "kw, kilowatt+": 1e3,
        "MW, megawatt+": 1e6,
        "gw, gigawatt+": 1e9,
    },
    "energy": {"wh": 1, "kwh, kilowatt hour+": 1e3, "MWh, megawatt hour+": 1e6, "gwh": 1e9},
    "voltage": {"mV, millivolt+": 1e-3, "V, volt+": 1, "kv, kilovolt+": 1e3},
    "frequency": {"hz, hertz": 1, "khz": 1e3, "mhz, megahertz": 1e6, "ghz, gigahertz": 1e9},
    "substance": {"nmol": 1e-9, "µmol, μmol, umol": 1e-6, "mmol": 1e-3, "mol": 1},
    "activity": {"iu, international unit+": 1},
    "pressure": {"kpa": 1, "psi": 6.894757, "mmhg, mm hg": 0.133322},
    "degrees": {"°, º, degree+": 1},
}

_CELSIUS = "°c, ºc, ° c, ℃, celsius, degree+ c, degree+ celsius, degree+ centigrade, ° celsius"
_FAHRENHEIT = "°f, ºf, ° f, ℉, fahrenheit, degree+ f, degree+ fahrenheit, ° fahrenheit"

CURRENCIES = frozenset(dimension for dimension in _MEASURES if dimension.isupper())

SCALES: dict[str, float] = {
    spelling: worth
    for spellings, worth in {
        "dozen": 12,
        "hundred": 100,
        "k thousand 千": 1e3,
        "万": 1e4,
        "lakh": 1e5,
        "m mn mln million millionen millions millones mio": 1e6,
        "crore": 1e7,
        "亿 億": 1e8,
        "b bn bln billion milliarde milliarden milliard milliards mrd": 1e9,
        "tn trn trillion": 1e12,
    }.items()
    for spelling in spellings.split()
}


def _build() -> dict[str, tuple[Unit, ...]]:
    entries = [
        (spellings, Unit(dimension, factor))
        for dimension, sizes in _MEASURES.items()
        for spellings, factor in sizes.items()
    ]
    for spellings, factor, offset in ((_CELSIUS, 1, 0), (_FAHRENHEIT, 5 / 9, -160 / 9)):
        entries += [
            (spellings, Unit("temperature", factor, offset)),
            (spellings, Unit("temperature change", factor, doubtful=True)),
            ("°, º, degree+", Unit("temperature", factor, offset, doubtful=True)),
        ]
    entries += [("$, dollar+", Unit(dollar, doubtful=True)) for dollar in ("CAD", "AUD")]
    units: dict[str, tuple[Unit, ...]] = {}
    for spellings, unit in entries:
        for spelling in spellings.split(", "):
            for form in {spelling.replace("+", ""), spelling.replace("+", "s")}:
                units[form] = (*units.get(form, ()), unit)
    return units


UNITS = _build()


def units_spelt(spelling: str) -> tuple[Unit, ...]:
    """What a spelling may mean. Case counts where it tells units apart: 5G is no mass."""
    spelling = " ".join(spelling.replace("-", " ").split())
    return UNITS.get(spelling) or (UNITS.get(spelling.lower(), ()) if len(spelling) > 1 else ())
