"""The words that say which quantity a figure measures, and whose it is."""

import functools
import itertools
import re
from collections.abc import Iterable
from dataclasses import dataclass

from localcite.prepass.figures.reading import figures_in
from localcite.prepass.figures.types import Figure
from localcite.text import FUNCTION_WORDS, WORD, stem

_Token = str | Figure

# The "each" of "each year" is idle, unlike that of "$5 each".
_TOKEN = re.compile(rf"each (?=[a-z])|{WORD.pattern}|[,;:()，；。—]|[.!?](?=\s)")
_BREAKS = frozenset(",;()，；。—.!?") | {"and", "but", "while", "whereas"}
_QUALIFIERS = frozenset(
    """after among as at before by depending during except excluding for from if in including
    of on once only or per plus provided since under unless until when where with without""".split()
)
_ARTICLES = frozenset({"the", "a", "an"})
_PRONOUNS = frozenset("he her his i it its our she that their these they those we".split())
_DIRECTIONS = frozenset({"by", "from", "into", "than", "to"})
_TENSES = {
    verb: tense
    for tense, verbs in {"past": "was were had", "now": "is are", "future": "will"}.items()
    for verb in verbs.split()
}
_VERBS = frozenset({*_TENSES, "has", "have", ":"})
_IDLE = (FUNCTION_WORDS - {"also", "can", "could", "may", "might", "shall", "should", "would"}) | {
    "each ",
    *"""amounted amounts came equals every get gets include includes per reached receive
    receives stands stood totaled totalled totals :""".split(),
}
_SYNONYMS = {
    stem(word): stem(words.split()[0])
    for words in (
        "price cost",
        "year annual annually annum yr",
        "day daily",
        "month mo",
        "must shall",
        "may can",
    )
    for word in words.split()
}


@dataclass(frozen=True, slots=True)
class Frame:
    needs: frozenset[str]
    """What another sentence must mention to be about the same quantity."""
    offers: frozenset[str]
    """That, and the earlier words which its clause may leave unsaid."""
    topic: frozenset[str]
    """What it needs, less any subject borrowed by a clause that may have its own."""
    roles: frozenset[tuple[str, str]]
    """Who gives and who gets: ("from", "paris")."""
    word_before: str
    word_after: str
    tense: str


class Sentence:
    """A sentence or table row, cut into clauses."""

    def __init__(self, text: str) -> None:
        self._openers, self._clauses = _clauses(text)
        tokens = list(itertools.chain(*self._clauses))
        self.terms = _terms(tokens)
        self.names = tuple(dict.fromkeys(filter(None, map(_term, filter(_is_name, tokens)))))
        """Its capitalised words and dates, in order."""
        self.vague = "respectively" in tokens or text.endswith("?") or _opens_with_a_pronoun(tokens)
        """It asserts nothing, or its subject is a pronoun or stands far from its figure."""
        self._is_row = all(
            ":" in clause
            for opener, clause in zip(self._openers, self._clauses, strict=True)
            if opener in ("", ";")
        )

    def frame(self, figure: Figure) -> Frame:
        index, at = next(
            (index, at)
            for index, clause in enumerate(self._clauses)
            for at, token in enumerate(clause)
            if isinstance(token, Figure) and token.start == figure.start
        )
        clause = self._clauses[index]
        own = clause[:at] + clause[at + 1 :]
        words = own + (self._row_key(index, figure) if self._is_row else self._qualifiers(index))
        borrowed = [] if self._is_row else self._borrowed_subject(index)
        needs = _terms(words + borrowed)
        # "Profit was $5m" and "children take 5 mg" have a verb after their first word.
        lead = clause[1:at]
        has_own_subject = _lower(clause[0]) not in _PRONOUNS and bool(
            _VERBS.intersection(lead) or _terms(lead) & _terms(borrowed)
        )
        plain = [word for word in words if _lower(word) not in _ARTICLES]
        return Frame(
            needs=needs,
            offers=needs | _terms(itertools.chain(*self._clauses[:index])),
            topic=_terms(words) if has_own_subject else needs,
            roles=frozenset(
                (_lower(word), _term(after))
                for word, after in itertools.pairwise(plain)
                if _lower(word) in _DIRECTIONS and _term(after)
            ),
            word_before=_lower(clause[at - 1]) if at else "",
            word_after=_term(own[at]) if at < len(own) else "",
            tense=next((_TENSES[word] for word in map(_lower, own) if word in _TENSES), ""),
        )

    def _qualifiers(self, index: int) -> list[_Token]:
        """The other clauses that bear on one: all but those that report a figure of their own."""
        before = [
            clause
            for clause in self._clauses[:index]
            if not _figures(clause) or _lower(clause[0]) in _QUALIFIERS
        ]
        # A lead-in such as "In 2019," or "Two days later," says nothing without what follows.
        own = self._clauses[index]
        is_lead_in = len(_terms(own)) <= 2 and not _VERBS.intersection(own)
        after = [
            clause
            for at, clause in enumerate(self._clauses[index + 1 :], index + 1)
            if _lower(clause[0]) in _QUALIFIERS
            or len(_terms(clause)) == 1  # "500 mg, twice"
            or ((is_lead_in or self._openers[at] == "(") and not _figures(clause))
        ]
        return list(itertools.chain(*before, *after))

    def _borrowed_subject(self, index: int) -> list[_Token]:
        """Roughly the words before the verb of the first clause with a figure."""
        if _lower(self._clauses[index][0]) in _ARTICLES and self._openers[index] != "(":
            return []
        for clause in self._clauses[:index]:
            if _figures(clause) and _lower(clause[0]) not in _QUALIFIERS:
                guess = 2 + (_lower(clause[0]) in _ARTICLES)
                return clause[
                    : next((at for at, word in enumerate(clause) if word in _VERBS), guess)
                ]
        return []

    def _row_key(self, index: int, figure: Figure) -> list[_Token]:
        """The first cell says what a row is about, unless it is one more value like this one."""
        key = self._clauses[0]
        if not index or any(other.dimension == figure.dimension != "" for other in _figures(key)):
            return []
        return key[key.index(":") + 1 :] if ":" in key else key


sentence = functools.lru_cache(maxsize=2_048)(Sentence)


def _clauses(text: str) -> tuple[list[str], list[list[_Token]]]:
    """Each clause, without hedges and range words, and the mark or conjunction that opens it."""
    tokens: list[_Token] = []
    done = 0
    for figure in figures_in(text):
        if not (figure.partner and figure.partner.start < figure.start):
            tokens += _TOKEN.findall(text, done, max(done, figure.hedge_start))
        tokens.append(figure)
        done = figure.end
    openers: list[str] = []
    clauses: list[list[_Token]] = []
    opener: str | None = ""
    for token in tokens + _TOKEN.findall(text, done):
        if isinstance(token, str) and token in _BREAKS:
            opener = token
        elif opener is None:
            clauses[-1].append(token)
        else:
            openers.append(opener)
            clauses.append([token])
            opener = None
    return openers, clauses


def _opens_with_a_pronoun(tokens: list[_Token]) -> bool:
    first, second, *_ = *map(_lower, tokens[:2]), "", ""
    return first in _PRONOUNS or (first == "this" and second in _VERBS)


def _figures(clause: list[_Token]) -> list[Figure]:
    return [token for token in clause if isinstance(token, Figure)]


def _is_name(token: _Token) -> bool:
    return token[0].isupper() if isinstance(token, str) else bool(token.days)


def _lower(token: _Token) -> str:
    return token.lower() if isinstance(token, str) else ""


def _terms(tokens: Iterable[_Token]) -> frozenset[str]:
    return frozenset(filter(None, map(_term, tokens)))


@functools.lru_cache(maxsize=50_000)
def _term(token: _Token) -> str:
    """What a token counts as when frames are compared; empty for an idle word."""
    if isinstance(token, Figure):
        return token.key
    if token.lower() in _IDLE and not (token.isupper() and len(token) > 1):
        return ""
    return _SYNONYMS.get(stem(token), stem(token))
