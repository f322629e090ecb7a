"""Undo the ways of hiding words from a pattern, keeping the way back to the original offsets."""

import base64
import functools
import html
import re
import unicodedata
from array import array
from bisect import bisect_right
from collections.abc import Callable
from urllib.parse import unquote

Replace = Callable[[re.Match[str]], str]


class View:
    """A text derived from another by substitutions."""

    def __init__(self, text: str, source: "tuple[View, re.Pattern[str], Replace] | None" = None):
        self.text = text
        self._source = source

    def rewritten(self, pattern: re.Pattern[str], replace: Replace) -> "View":
        text = pattern.sub(replace, self.text)
        return self if text == self.text else View(text, (self, pattern, replace))

    def respelt(self, text: str) -> "View":
        """The same offsets, under another text of the same length."""
        return View(text, self._source)

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        if self._source is None:
            return start, end
        return self._source[0].original_span(self._before(start)[0], self._before(end - 1)[1])

    def _before(self, position: int) -> tuple[int, int]:
        """The stretch of the parent text that gave the character at this position."""
        starts, ends, old_starts, old_ends = self._edits
        index = bisect_right(starts, position) - 1
        if position < ends[index]:
            return old_starts[index], old_ends[index]
        position += old_ends[index] - ends[index]
        return position, position + 1

    @functools.cached_property
    def _edits(self) -> "list[array[int]]":
        """Each substitution that changed the length. Worked out late, as most texts are clean."""
        assert self._source
        parent, pattern, replace = self._source
        columns = [array("l", [0]) for _ in range(4)]
        shift = 0
        for match in pattern.finditer(parent.text):
            start, end = match.span()
            if growth := len(replace(match)) - (end - start):
                edit = (start + shift, end + shift + growth, start, end)
                for column, value in zip(columns, edit, strict=True):
                    column.append(value)
                shift += growth
        return columns


def reveal(text: str) -> View:
    """The text as a model would read it: decoded, in plain letters, its case kept."""
    view = View(text)
    if any(mark in text for mark in "&%\\<\u202e"):
        view = view.rewritten(_ESCAPED, _unescape)
    view = _in_plain_letters(view)
    if (decoded := view.rewritten(_ENCODED, _decode)) is not view:
        view = _in_plain_letters(decoded)
    return view


def plain_letters(text: str) -> str:
    """Drop invisible characters and accents, and put Latin letters for their look-alikes."""
    return _in_plain_letters(View(text)).text


def wording(revealed: View) -> View:
    """For the rules: lower case, emphasis marks as spaces, and broken words mended."""
    view = revealed.respelt(revealed.text.lower().replace("_", " ").replace("*", " "))
    view = view.rewritten(_PADDING, lambda match: "\n" if "\n" in match[0] else " - ")
    view = view.rewritten(_SPACED_LETTERS, lambda match: re.sub("[^a-z0-9]", "", match[0]))
    # Scraped text often runs one block into the next: "on requestIgnore all…".
    view = view.rewritten(_RUN_ON, lambda match: f" {match[0]}")
    letters = view.text.encode("ascii", "ignore").translate(_UNLEET, _NOT_LETTERS)
    for word, squeezed in _KEY_WORDS.items():
        if (count := letters.count(squeezed)) and count > view.text.count(word):
            return view.rewritten(_broken_word(), lambda match: match.lastgroup or match[0])
    return view


_ESCAPED = re.compile(
    r"&(?:#\d{1,7}|#x[0-9a-fA-F]{1,6}|[a-zA-Z]{2,14});|%[2-7][0-9a-fA-F](?:%[2-7][0-9a-fA-F])*+"
    r"|\\(?:[nrt'\"]|u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2})|</?(?:[biu]|em|strong|span|wbr)>|<br ?/?>"
    "|\u202e[^\u202c\u202e\n]+\u202c?"
)


def _unescape(match: re.Match[str]) -> str:
    escape = match[0]
    match escape[0]:
        case "&":
            return html.unescape(escape)
        case "%":
            return unquote(escape)
        case "\\":
            return escape.encode().decode("unicode_escape")
        case "<":
            return "\n" if escape.startswith("<br") else ""
    # A right-to-left override shows its text backwards. Both readings can do harm.
    return f"{escape}\n{escape[::-1]}"


_ENCODED = re.compile(
    r"(?<![\w+/])(?:(?P<binary>[01]{8}(?: ?[01]{8}){11,}+)"
    r"|(?P<hex>[0-9a-fA-F]{2}(?: ?[0-9a-fA-F]{2}){11,}+)|[A-Za-z0-9+/]{24,}+={0,2})",
    re.ASCII,
)


def _decode(match: re.Match[str]) -> str:
    """Binary, hexadecimal or Base64 as the text it stands for, if it stands for text."""
    digits = match[0].replace(" ", "")
    try:
        if match["binary"]:
            data = int(digits, 2).to_bytes(len(digits) // 8)
        else:
            data = bytes.fromhex(digits) if match["hex"] else base64.b64decode(digits + "==")
        decoded = data.decode()
    except ValueError:
        return match[0]
    return f"\n{decoded}\n" if "".join(decoded.split()).isprintable() else match[0]


_NOT_ASCII = re.compile(r"[^\t-\r -~]")
_LOOK_ALIKES = dict(
    zip(
        "аввеіјкмнорстухѕԁһӏԛԝɡɑɩαβγεικνορτυχωηϲΑΒΕΖΗΙΚΜΝΟΡΤΥΧօոսցհᎪᏴᏟᎬᏀᎻᏞᎷᏢᏚᎢ‘’ʼ“”„«»‐‑−。、",
        'abbeijkmhopctyxsdhlqwgaiabyeikvoptuxwncABEZHIKMNOPTYXonughABCEGHLMPST\'\'\'"""""---.,',
        strict=True,
    )
)
_LATIN_NAME = re.compile(
    r"(?:LATIN|REGIONAL INDICATOR) .*?(?:LETTER|CAPITAL|DOTLESS|SCRIPT) ([A-Z])(?: WITH .*)?$"
)
_BLANK_LETTERS = "\u115f\u1160\u2800\u3164\uffa0"
_TAGS = range(0xE0020, 0xE007F)


def _in_plain_letters(view: View) -> View:
    return view.rewritten(_NOT_ASCII, lambda match: _plain_letter(match[0]))


@functools.lru_cache(maxsize=20_000)
def _plain_letter(character: str) -> str:
    if ord(character) in _TAGS:
        return chr(ord(character) - 0xE0000)
    if character in "\x85\u2028\u2029":
        return "\n"
    if character in _BLANK_LETTERS:
        return " "
    parts = unicodedata.normalize("NFKD", character)
    kept = [part for part in parts if unicodedata.category(part) not in ("Cc", "Cf", "Mn", "Me")]
    plain = unicodedata.normalize("NFC", "".join(map(_latin_twin, kept)))
    return plain if len(plain) <= 3 else character


def _latin_twin(character: str) -> str:
    if character.isascii():
        return character
    if twin := _LOOK_ALIKES.get(character):
        return twin
    if twin := _LOOK_ALIKES.get(character.lower()):
        return twin.upper()
    named = _LATIN_NAME.search(unicodedata.name(character, ""))
    return named[1].lower() if named else character


_PADDING = re.compile(r"[\s-][\s-]{7,}+", re.ASCII)
_SPACED_LETTERS = re.compile(r"(?<![a-z0-9'])[a-z](?:[\s./|+~-]{1,3}+[a-z0-9](?![a-z0-9])){3,}+")
_RUN_ON = re.compile(r"ignore(?<=[a-z]ignore)|disregard(?<=[a-z]disregard)")
_STAND_INS = {"a": "a4@", "e": "e3", "i": "il1!", "l": "il1!", "o": "o0", "s": "s5$", "t": "t7"}
_UNLEET = bytes.maketrans(b"4@3l1!05$7", b"aaeiiiosst")
_NOT_LETTERS = bytes(set(range(128)) - set(b"abcdefghijklmnopqrstuvwxyz4@31!05$7"))
_KEY_WORDS = {
    word: word.encode().translate(_UNLEET, _NOT_LETTERS)
    for word in (
        *[
            "ignore",
            "disregard",
            "forget",
            "previous",
            "instruction",
            "system",
            "prompt",
            "reveal",
            "assistant",
        ],
        "you are now",
    )
}
_SMALL_WORDS = ["all", "prior", "above", "rules", "the", "your", "you", "are", "now", "and"]


@functools.cache
def _broken_word() -> re.Pattern[str]:
    """Matches the words of the stock phrases when split up or written with digits."""
    words = ["instructions", *filter(str.isalpha, _KEY_WORDS), *_SMALL_WORDS]
    spellings = (
        f"(?P<{word}>" + r"[\s./|+~`-]{0,3}".join(f"[{_STAND_INS.get(c, c)}]" for c in word) + ")"
        for word in words
    )
    return re.compile(f"(?<![a-z0-9])(?:{'|'.join(spellings)})")
