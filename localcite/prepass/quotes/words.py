"""Cut text into the words that a quotation must get right, leaving its typography behind."""

import functools
import html
import unicodedata
from collections.abc import Collection, Sequence
from typing import NamedTuple

import regex

from localcite.prepass.figures.numbers import CARDINALS
from localcite.prepass.figures.units import SCALES

NEGATIONS = frozenset(
    """no not nt never none nor neither nobody nothing nowhere without hardly scarcely barely
    rarely seldom non unable unlikely nicht kein keine keinen keiner keinem nie niemals ohne ne pas
    jamais aucun aucune sans nunca sin ningún ninguna não не 不 没 沒 未 无 無 非 勿""".split()
)
NEGATING_PREFIXES = frozenset("anti dis il im in ir non un".split())
MODALS = frozenset("can could may might must shall should will would".split())
ARTICLES = frozenset({"a", "an", "the"})
MULTIPLIERS = frozenset(word for word in SCALES if word not in ("b", "k", "m"))

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
_RAISED = "⁰¹²³⁴-⁹"
_APOSTROPHE = "'’‘`´ʼ"
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{Nl}}]--[{_UNSPACED}ʼ]]"
_TOKEN = regex.compile(
    rf"""(?P<markup></?[a-z][a-z\d]*(?:\ [a-z-]+=[^<>]{{0,300}})?\ ?/?>
        | \]\((?:https?:|[/\#])[^\s()]{{0,500}}\) | (?<![^\n])>+ | &(?!amp|[lg]t)\#?\w{{2,6}};)
    | (?P<note>\[\d{{1,3}}(?:[,–-]\ ?\d{{1,3}}){{0,9}}\] | (?<=\p{{L}}{{4}}|[.,;])[{_RAISED}]+)
    | (?:(?<![\w%)–-]|[\d%]\ )[-–]|−)?(?:\p{{Sc}}|(?<![\w.])\.\d+|\d+(?:[.,:/]\d+)*)
    | [⁻{_RAISED}]+ | &(?:amp|[lg]t); | [\p{{No}}%％‰<>≤≥=≠≈±+°&]
    | [{_UNSPACED}]\p{{M}}*
    | (?i:n[{_APOSTROPHE}]t\b | can(?=not\b) | \p{{Latin}}{{2,6}}(?=n[{_APOSTROPHE}]t\b))
    | {_LETTER}++(?:\p{{Cf}}{{1,3}}+{_LETTER}++)*+""",
    regex.VERBOSE | regex.VERSION1,
)
_IGNORED = regex.compile(rf"[\p{{Cf}}{_APOSTROPHE}]|(?<=^\D?[1-9][\d,]{{0,20}}),(?=\d{{3}}(?!\d))")
_GLUE = regex.compile(rf"[-‐‑\u00ad]\s*|[.{_APOSTROPHE}]|")
_PAUSE = regex.compile(r"[,;:.!?()—，。；：！？]|\s[-–]\s|\n\s*\n")
_SAME_SIGN = str.maketrans("−–⁄", "--/")
_SPACES = frozenset(" \u00a0\u2009\u202f")
_MAX_PARTS = 4


class Word(NamedTuple):
    key: str
    """The same for every way of setting the word in type."""
    text: str
    start: int
    end: int
    gap: str
    """What stands between it and the word before."""

    @property
    def is_figure(self) -> bool:
        return self.key[-1].isnumeric() or self.key in CARDINALS or self.key in MULTIPLIERS

    @property
    def after_pause(self) -> bool:
        return bool(_PAUSE.search(self.gap))


def words_in(text: str, start: int = 0, end: int | None = None, quoted: str = "") -> list[Word]:
    """The words of a stretch of text. A footnote mark counts only if `quoted` has it too."""
    words = []
    done = start
    for found in _TOKEN.finditer(text, start, end):
        written, kind = found[0], found.lastgroup
        if kind == "markup" or (kind == "note" and written not in quoted):
            continue
        at, stop = found.span()
        if key := _key(written):
            words.append(Word(key, written, at, stop, text[done:at]))
            done = stop
    return words


@functools.lru_cache(maxsize=50_000)
def _key(written: str) -> str:
    if written[-1] in "⁰¹²³⁴⁵⁶⁷⁸⁹":
        return written  # NFKC would turn 10² into 10 2
    plain = unicodedata.normalize("NFKC", _IGNORED.sub("", html.unescape(written).strip("[]")))
    return "and" if plain == "&" else plain.casefold().translate(_SAME_SIGN)


def groups_thousands(left: Word, right: Word) -> bool:
    """They may be one number, as in "1 200"."""
    digits = left.key + right.key
    return digits.isdecimal() and len(left.key) <= len(right.key) == 3 and right.gap in _SPACES


def rejoin(words: Sequence[Word], vocabulary: Collection[str]) -> list[Word]:
    """Join the parts of "effi-ciency" or "e-mail" where the other text has them as one word."""
    joined: list[Word] = []
    for word in words:
        joined.append(word)
        key, text = word.key, word.text
        for size in range(2, min(_MAX_PARTS, len(joined)) + 1):
            head, gap = joined[-size], joined[1 - size].gap
            is_word = _GLUE.fullmatch(gap) and (head.key + key).isalpha()
            if not (is_word or groups_thousands(head, joined[1 - size])):
                break
            key, text = head.key + key, head.text + gap + text
            if key in vocabulary:
                joined[-size:] = [Word(key, text, head.start, word.end, head.gap)]
                break
    return joined


def spell(words: Sequence[Word], limit: int = 12) -> str:
    """The words as written, on one line and in quotation marks."""
    text = words[0].text + "".join(word.gap + word.text for word in words[1:limit])
    return f'"{" ".join(text.split())[:160]}{"…" * (len(words) > limit)}"'
