"""Tell a slip of grammar in a quotation from a change of words."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from localcite.prepass.figures.numbers import CARDINALS
from localcite.prepass.quotes.words import ARTICLES, MODALS, NEGATIONS, Word, spell

_SAME_WORD = {
    form: forms.split()[0]
    for forms in (
        "be am is are was were been being",
        "have has had having ve",
        "do does did",
        "not nt",
        "can ca",
        "will wo ll",
        "% percent",
        "this these",
        "that those",
        "child children",
        "man men",
        "woman women",
        "person people",
        "say says said",
        "make makes made",
        "take takes took taken",
        "give gives gave given",
        "pay pays paid",
        "hold holds held",
        "find finds found",
        "rise rises rose risen",
        "fall falls fell fallen",
    )
    for form in forms.split()
} | {word: str(value) for word, value in CARDINALS.items()}
_CONTRACTED = {"s": {"be", "have"}, "re": {"be"}, "m": {"be"}}
_ENDINGS = tuple(
    (re.compile(rf"(?<=\w\w){ending}$"), base)
    for ending, base in (
        (r"(?<=\w[^s])s", ""),
        (r"(?<=[sxzho])es", ""),
        (r"ie[sd]", "y"),
        (r"(?<=\w{3})(?:ed|ing)", ""),
        (r"(?:ed|ing)", "e"),
        (r"(\w)\1(?:ed|ing)", r"\1"),
    )
)
_BRITISH = re.compile(r"(?<=\w{3}o)u(?=r)|(?<=\w{3}[iy])[sz](?=e|ing|ation)")
_ACCENT = re.compile("[\u0300-\u036f]")
_BEFORE_AN_INFINITIVE = frozenset("and but help helped helps or than".split())
_OPENS_A_CLAUSE = ARTICLES | frozenset("he i it she there they this we you".split())


class Difference(NamedTuple):
    serious: bool
    phrase: str


def differences(quoted: Sequence[Word], source: Sequence[Word]) -> Iterator[Difference]:
    """Each place where the two runs of words part ways."""
    opcodes = LCSseq.opcodes([word.key for word in quoted], [word.key for word in source])
    same = [
        (op.src_start, op.src_end, op.dest_start, op.dest_end)
        for op in opcodes
        if op.tag == "equal"
    ]
    # Articles can pull the alignment astray, so the runs are also compared whole.
    all_slight = _alike(_essential(quoted, 0, len(quoted)), _essential(source, 0, len(source)))
    ours = theirs = 0
    for our_stop, our_next, their_stop, their_next in [*same, (len(quoted), 0, len(source), 0)]:
        if ours < our_stop or theirs < their_stop:
            kept = _essential(quoted, ours, our_stop), _essential(source, theirs, their_stop)
            slight = all_slight or _alike(*kept)
            # A reader wants "21%", not "21".
            sign = our_stop < our_next and quoted[our_stop].key == "%"
            said, true = quoted[ours : our_stop + sign], source[theirs : their_stop + sign]
            # A bracket inside a word, as in "operate[d]", owns up to the new ending.
            if not (slight and said and all("[" in word.text for word in said)):
                yield Difference(not slight, describe(said, true))
        ours, theirs = our_next, their_next


def describe(said: Sequence[Word], true: Sequence[Word]) -> str:
    if not said:
        return f"the quotation leaves out {spell(true)}"
    if not true:
        return f"the quotation adds {spell(said)}"
    return f"the quotation has {spell(said)} where the source has {spell(true)}"


def base_form(word: Word) -> str:
    return _SAME_WORD.get(word.key, word.key)


def _essential(words: Sequence[Word], start: int, end: int) -> list[Word]:
    return [words[at] for at in range(start, end) if not _is_particle(words, at)]


def _alike(ours: list[Word], theirs: list[Word]) -> bool:
    return len(ours) == len(theirs) and all(map(_same_word, ours, theirs))


def _is_particle(words: Sequence[Word], at: int) -> bool:
    word = words[at]
    before = words[at - 1].key if at else ""
    after = words[at + 1].key if at + 1 < len(words) else ""
    if word.key == "to":
        return before in _BEFORE_AN_INFINITIVE and after.isalpha() and after not in _OPENS_A_CLAUSE
    if word.key == "that":
        return after in _OPENS_A_CLAUSE
    is_name = word.text == "A" and at > 0 and not word.after_pause
    # "A few" is some, and "few" is hardly any.
    return word.key in ARTICLES and not is_name and after not in ("few", "little")


def _same_word(ours: Word, theirs: Word) -> bool:
    pair = base_form(ours), base_form(theirs)
    if _unaccented(pair[0]) == _unaccented(pair[1]):
        return True
    if pair[0] in _CONTRACTED.get(pair[1], ()) or pair[1] in _CONTRACTED.get(pair[0], ()):
        return True
    is_name = ours.text[0].isupper() and theirs.text[0].isupper()
    if is_name or ours.is_figure or theirs.is_figure or set(pair) & (NEGATIONS | MODALS):
        return False
    return bool(_bases(ours) & _bases(theirs))


def _bases(word: Word) -> set[str]:
    """What the word may be an inflection of. `text.stem` is too loose: "hardly" is not "hard"."""
    bases = {base_form(word)} | {ending.sub(base, word.key) for ending, base in _ENDINGS}
    return {_BRITISH.sub("", base) for base in bases}


def _unaccented(key: str) -> str:
    return _ACCENT.sub("", unicodedata.normalize("NFD", key))
