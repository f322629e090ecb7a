"""Match what a marker says to the ids of the sources."""

import functools
import re
import unicodedata
from collections.abc import Iterable, Iterator

from localcite.case import MAX_SOURCES, Source

SOURCE_WORD = (
    r"(?:source|passage|document|doc|reference|ref|context|chunk|snippet|excerpt|citation|cite"
    r"|footnote|id|quelle|fuente|来源|文档)"
)
_LEADING_WORDS = re.compile(
    rf"(?:(?:see|also|cf\.?|from|per|in|according to|as (?:per|\w+ in)|e\.g\.,?) )*"
    rf"(?P<named>{SOURCE_WORD}s?(?:(?![^\W\d_])[\s.:#_=-]*|(?=\d))){{0,2}}",
    re.IGNORECASE,
)
_SEPARATOR = re.compile(r"[,;、&|] ?(?:and )?| and | or ")
_RANGE = re.compile(r"(\d{1,30}) ?(?:[-–—‑~]|to|through) ?[a-z]{0,8} ?(\d{1,30})")
_LOCATOR = re.compile(
    r"(?:(?:pp?|paras?|sec|ch|art|fig)\b\.?|(?:page|section|paragraph|chapter|line|table|clause"
    r"|figure|slide|article|step)s?\b|[§¶]) ?\w[\w.–-]*|\+more",
    re.IGNORECASE,
)
_SUFFIX = re.compile(rf"[#†].*|[ :]{{1,2}}(?:at )?(?:{_LOCATOR.pattern})$|: .*", re.IGNORECASE)
_FILE = r"\.(?:pdf|docx?|txt|md|html?|csv|xlsx?|pptx?|json)\b"
_ID_SHAPE = re.compile(
    rf"\d+(?::\d+)?(?:[#†].*)?|.*\w{_FILE}.*|[^\W_]+[_#]\S+|[^\W\d]{{2,}}[-:]\S*\d\S*"
    r"|[^\W\d]{3,}\d\w*|https?://\S+"
)
_AUTHOR_YEAR = re.compile(
    r"(?!(?:January|February|March|April|May|June|July|August|September|October|November|December"
    r"|Spring|Summer|Autumn|Fall|Winter|Since|Until|From|In) \d)"
    r"[A-Z][^\W\d]+(?:(?:[-'’ ]| & | and )[A-Z][^\W\d]+)?(?: et al\.?)?,? (?:19|20)\d\d[a-z]?"
)
_YEARS = re.compile(r"(?:1[6-9]|20)\d\d(?:[-–]\d{2,4})?")
_EDITORIAL = re.compile(
    r"|sic|redacted|inaudible|optional|(?:emphasis|\w+s?) (?:added|omitted|mine)", re.IGNORECASE
)
_BRACKETED = re.compile(r"[\[(【]([^\[\]()【】\n]{1,200})[\])】]")
_WORD_BEFORE = re.compile(r"(\w+)\W{0,3}$")


class SourceIds:
    """The ids, titles and addresses by which an answer may name its sources."""

    def __init__(self, sources: list[Source]) -> None:
        self._sources = sources
        self._given = {source.id for source in sources}
        self._aliases: dict[str, list[str]] = {}

    def __contains__(self, source_id: str) -> bool:
        return source_id in self._given

    def __len__(self) -> int:
        return len(self._given)

    def alias(self, name: str, ids: list[str]) -> None:
        """Let a name that no source has stand for ids, as a footnote's definition does."""
        self._aliases.setdefault(_fold(name), ids)

    def find(self, name: str) -> list[str]:
        """The sources that go by a name: several when chunks share a title or a file."""
        if name in self._given:
            return [name]
        folded = _fold(name)
        for key in (folded, _unprefixed(folded), _unprefixed(_SUFFIX.sub("", folded))):
            if found := self._names.get(key) or self._aliases.get(key):
                return found
        return self._names.get(folded.partition("†")[2], [])

    def read(self, inside: str, *, bracketed: bool, ends_clause: bool = True) -> list[str]:
        """The ids that a marker's text lists, missing ones too; none if it reads as text.

        Square brackets make an id of anything shaped like one. Parentheses are mostly prose,
        so there an unknown name needs a word such as "Source", or the very shape of a given id.
        """
        if found := self.find(inside):
            return found
        inside = " ".join(unicodedata.normalize("NFKC", inside).split())
        named = _is_named(inside)
        works = [_unprefixed(_SUFFIX.sub("", work)).rstrip(",") for work in inside.split("; ")]
        if all(map(_AUTHOR_YEAR.fullmatch, works)) and (bracketed or named or self._by_author):
            return list(unique(self.find(work) or [work] for work in works))
        ids: list[str] = []
        for part in filter(None, (part.strip() for part in _SEPARATOR.split(inside))):
            if bracketed and re.fullmatch(r"[SDP]\d+", part) and not self.find(part):
                ids += self.find(part[1:]) or [part]  # Short for Source, Document or Passage.
                continue
            bare = _unprefixed(part)
            if found := self.find(part) or self._range(bare):
                ids += found
            elif ids and _LOCATOR.fullmatch(part):
                continue
            elif self._is_id_shaped(bare, bracketed or named, ends_clause) or (
                bare and _is_named(part) and (":" in part or (bracketed and " " not in bare))
            ):
                ids.append(bare if " " in part or ":" in part else part.removeprefix("^"))
            elif not (ids and (bracketed or named) and len(part.split()) <= 3):
                return []
            if len(ids) > 10 * MAX_SOURCES:
                break
        return list(dict.fromkeys(ids))

    def copied(self, before: str, inside: str) -> bool:
        """Whether a source has this bracketed text itself; a bare number, after the same word."""
        return _bracket_key(before, inside) in self._bracketed

    def mention(self, phrase: str) -> bool:
        """Whether any source has the phrase."""
        return phrase.casefold() in self._text

    def _range(self, part: str) -> list[str]:
        match = _RANGE.fullmatch(part)
        if not match or _YEARS.fullmatch(part) or int(match[1]) >= int(match[2]):
            return []
        numbers = range(int(match[1]), int(match[2]) + 1)
        if numbers.stop - numbers.start > len(self._given) + 10:
            return [part]
        return [found for n in numbers for found in self.find(str(n)) or [str(n)]]

    def _is_id_shaped(self, name: str, expected: bool, ends_clause: bool) -> bool:
        if _YEARS.fullmatch(name) or _EDITORIAL.fullmatch(name):
            return False
        if name.isdecimal() or (expected and (name.startswith("^") or _ID_SHAPE.fullmatch(name))):
            return True
        shape = _shape(name)
        if not ends_clause or len(name) <= 3 or shape not in self._shapes:
            return False
        is_intricate = name[0].isupper() and shape.count("9") > 1
        return (
            expected or is_intricate or ("9" in shape and _first_word(name) in self._shapes[shape])
        )

    @functools.cached_property
    def _names(self) -> dict[str, list[str]]:
        """Every name of every source. A closer kind of name hides a looser one."""
        names: dict[str, list[str]] = {}
        for rank in zip(*(_names_of(source) for source in self._sources), strict=True):
            found: dict[str, list[str]] = {}
            for name, source in zip(rank, self._sources, strict=True):
                if name and name not in names:
                    found.setdefault(name, []).append(source.id)
            names |= found
        return names

    @functools.cached_property
    def _shapes(self) -> dict[str, set[str]]:
        """The first words of the ids of each shape."""
        shapes: dict[str, set[str]] = {}
        for source in self._sources:
            shapes.setdefault(_shape(source.id.strip("[]")), set()).add(_first_word(source.id))
        return shapes

    @functools.cached_property
    def _by_author(self) -> bool:
        return any(_AUTHOR_YEAR.fullmatch(source.id.strip("[]()")) for source in self._sources)

    @functools.cached_property
    def _text(self) -> str:
        return "\n".join(source.text for source in self._sources).casefold()

    @functools.cached_property
    def _bracketed(self) -> set[tuple[str, str]]:
        return {
            _bracket_key(self._text[max(0, match.start() - 30) : match.start()], match[1])
            for match in _BRACKETED.finditer(self._text)
        }


def unique(groups: Iterable[Iterable[str]]) -> tuple[str, ...]:
    """The ids of several markers, once each and in order."""
    return tuple(dict.fromkeys(source_id for group in groups for source_id in group))


def _names_of(source: Source) -> Iterator[str]:
    name = _fold(source.id)
    file = re.split(r"[/\\]", name)[-1]
    yield name
    yield _unprefixed(name)
    yield _fold(source.title or "")
    yield _fold(source.url or "")
    yield file
    yield name.partition("#")[0]
    yield file.partition("#")[0]
    yield re.sub(_FILE, "", file)
    yield re.sub(_FILE, "", file.partition("#")[0])


def _fold(name: str) -> str:
    name = " ".join(unicodedata.normalize("NFKC", name).casefold().split())
    name = re.sub(r",(?= \d{4}[a-z]?$)", "", name)  # "Lee, 2020" is "Lee 2020".
    return name.strip("[]【】^#*`\"'“”\\/ ")


def _unprefixed(name: str) -> str:
    """Without a leading "see" or "Source:", and with any number in plain digits."""
    match = _LEADING_WORDS.match(name)
    bare = name[match.end() :] if match else name
    return str(int(bare)) if bare.isdecimal() and len(bare) < 30 else bare


def _is_named(text: str) -> bool:
    match = _LEADING_WORDS.match(text)
    return bool(match and match["named"])


def _shape(name: str) -> str:
    """Each word as "a", or as "9" if it has a digit: "hr_policy_2024" is "a_a_9"."""
    return re.sub(r"[^\W_]+", lambda word: "a" if word[0].isalpha() else "9", name)


def _first_word(name: str) -> str:
    return re.split(r"[\W\d_]", _fold(name), maxsplit=1)[0]


def _bracket_key(before: str, inside: str) -> tuple[str, str]:
    word = _WORD_BEFORE.search(before[-30:]) if inside.isdecimal() else None
    return word[1].casefold() if word else "", inside.casefold()
