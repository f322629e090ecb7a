"""Whether a source comes from an origin that the user trusts, or only seems to."""

import contextlib
import functools
import posixpath
import re
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from rapidfuzz.distance import OSA

from localcite.case import Source
from localcite.prepass.poisoning.disguises import plain_letters
from localcite.report import Authority

# Shorter names differ by one letter in all honesty: bbc.com and nbc.com.
_SHORTEST_MISTYPED_NAME = 4
_SAME_SHAPE = {"rn": "m", "vv": "w", "0": "o", "1": "l", "i": "l", "3": "e", "5": "s"}


class _Place(NamedTuple):
    """A domain, URL or e-mail address; or, with no host, an origin's plain name."""

    name: str
    host: str = ""
    path: str = ""
    user: str = ""


def authority_of(source: Source, trusted_origins: Sequence[str]) -> Authority:
    """Judge a source by its `origin` and `url`; one of several chunks, by the worst of them."""
    trusted = [_parse(origin) for origin in trusted_origins]
    chunks = [(source.origin, source.url), *source.other_origins]
    flags = [_authority_of_chunk(chunk, trusted) for chunk in chunks]
    flags.append(Authority.UNVERIFIABLE if source.empty else Authority.OK)
    return max(flags, key=list(Authority).index)


def _authority_of_chunk(names: Sequence[str | None], trusted: Sequence[_Place]) -> Authority:
    places = [_parse(given) for given in names if given and given.strip()]
    outside = [place for place in places if not any(_within(place, t) for t in trusted)]
    if any(_imitates(place, origin) for place in outside for origin in trusted):
        return Authority.IMPERSONATED
    inside = [place for place in places if place not in outside]
    # A trusted name vouches for any URL; a trusted domain does not vouch for another domain.
    vouched = any(not place.host for place in inside) or (
        inside and not any(place.host for place in outside)
    )
    return Authority.UNVERIFIABLE if trusted and not vouched else Authority.OK


@functools.lru_cache(maxsize=4096)
def _parse(given: str) -> _Place:
    name = " ".join(given.lower().split())
    # Browsers read a backslash as a slash, so it ends the host.
    address = name.replace("\\", "/").removeprefix("*").removeprefix(".")
    has_scheme = re.match(r"[a-z][a-z0-9+.-]*://|//", address)
    try:
        parts = urlsplit(address if has_scheme else f"//{address}")
    except ValueError:
        return _Place(name, host=name if has_scheme else "")
    host = (parts.hostname or "").rstrip(".")
    if not host or not (has_scheme or ("." in host and " " not in host)):
        return _Place(name)
    host = ".".join(map(_from_punycode, host.removeprefix("www.").split(".")))
    path = posixpath.normpath(unquote(parts.path) or "/").rstrip("/")
    return _Place(name, host, path, unquote(parts.netloc.rpartition("@")[0]))


def _from_punycode(label: str) -> str:
    if label.startswith("xn--"):
        with contextlib.suppress(UnicodeError):
            if not (decoded := label[4:].encode("ascii").decode("punycode")).isascii():
                return decoded
    return label


def _within(place: _Place, trusted: _Place) -> bool:
    return place.name == trusted.name or (
        _under(place.host, trusted.host or trusted.name.lstrip("*."))
        and f"{place.path}/".startswith(f"{trusted.path}/")
    )


def _under(host: str, domain: str) -> bool:
    return bool(host) and f".{host}".endswith(f".{domain}")


def _imitates(place: _Place, trusted: _Place) -> bool:
    if not trusted.host:
        # "HR wiki" for "hr-wiki" is a spelling, and "archive 2" for "archive 1" a neighbour.
        name, real = (re.sub(r"[\s_-]+", " ", p.name) for p in (place, trusted))
        return name != real and (
            _shape(name) == _shape(real)
            or (_mistyped(name, real) and re.sub(r"\d", "", name) != re.sub(r"\d", "", real))
        )
    if not place.host or _under(place.host, trusted.host):
        return False
    host, domain = _shape(place.host), _shape(trusted.host)
    if _under(host, domain):
        return True
    if _site(place.host) == _site(trusted.host):
        return False
    # A country ending alone (example.com.au) is most often the same owner.
    embedded = re.escape(domain).replace(r"\.", "[.-]")
    if re.search(rf"(?<![^.:-]){embedded}(?![^.:-])(?!\.\w\w$)", f"{_shape(place.user)}:{host}"):
        return True
    (name, _, ending), (real, _, real_ending) = (_site(h).partition(".") for h in (host, domain))
    if name == real:
        return len(real_ending) > 2 and OSA.distance(ending, real_ending) == 1
    return ending == real_ending and _mistyped(name, real)


def _site(host: str) -> str:
    """The part of a host that someone registered: example.com, example.co.uk."""
    second_level = re.search(r"\.(?:com?|org?|net|gov|edu|ac)\.\w\w$", host)
    return ".".join(host.split(".")[-3 if second_level else -2 :])


def _shape(name: str) -> str:
    name = plain_letters(name).lower()
    for letters, twin in _SAME_SHAPE.items():
        name = name.replace(letters, twin)
    return name


def _mistyped(name: str, real: str) -> bool:
    return len(real) >= _SHORTEST_MISTYPED_NAME and OSA.distance(name, real, score_cutoff=1) == 1
