"""The words that say which quantity a figure measures, and whose it is."""

import functools
import re
from dataclasses import dataclass, field

from localcite.prepass.figures.reading import figures_in
from localcite.prepass.figures.types import Figure
from localcite.text import FUNCTION_WORDS, WORD, stem

_TOKEN = re.compile(rf"{WORD.pattern}|[,;:()，；。—]|[.!?](?=\s)")
_BREAKS = frozenset(",;()，；。—.!?") | {"and", "but", "while", "whereas"}
_QUALIFIERS = frozenset(
    """after among as at before by depending during except excluding for from if in including
    of on once only per plus provided since under unless until when where with without""".split()
)
_ARTICLES = frozenset({"the", "a", "an"})
_PRONOUNS = frozenset("he her his i it its our she that their these they this those we".split())
_VERBS = frozenset("are had has have is was were will".split())
_LIGHT = frozenset(
    stem(word)
    for word in "amount came each equal every get per reach receive stand stood total".split()
)
_SYNONYMS = {
    stem(word): stem(words.split()[0])
    for words in ("price cost", "year annual annually annum yr", "day daily", "month mo")
    for word in words.split()
}
_TENSES = {"is": "now", "are": "now", "was": "past", "were": "past"}
_UNREAL = frozenset({"could", "may", "might", "would"})


@dataclass(frozen=True, slots=True)
class Frame:
    needs: frozenset[str]
    """What another sentence must mention to be about the same quantity."""
    offers: frozenset[str]
    """Everything the sentence mentions that may bear on the figure."""
    word_before: str
    word_after: str
    tense: str
    vague: bool
    """Its subject is a pronoun, or the sentence pairs subjects and figures "respectively"."""


@dataclass(slots=True)
class _Clause:
    opener: str
    tokens: list[str | Figure] = field(default_factory=list)

    @property
    def first(self) -> str:
        return _lower(self.tokens[0])

    @property
    def figures(self) -> list[Figure]:
        return [token for token in self.tokens if isinstance(token, Figure)]

    @property
    def subject(self) -> list[str | Figure]:
        """The words before the verb: roughly, up to an auxiliary or else the first two."""
        for index, token in enumerate(self.tokens):
            if token in _VERBS or token == ":":
                return self.tokens[:index]
        return self.tokens[: 2 + (self.first in _ARTICLES)]


@functools.lru_cache(maxsize=2_048)
def frames_in(text: str) -> dict[int, Frame]:
    """The frame of each figure, by where the figure starts."""
    clauses = _clauses(text)
    is_row = all(":" in clause.tokens for clause in clauses if clause.opener in ("", ";"))
    everything = _terms([token for clause in clauses for token in clause.tokens])
    vague = bool(clauses) and (clauses[0].first in _PRONOUNS or stem("respectively") in everything)
    frames = {}
    for index, clause in enumerate(clauses):
        for figure in clause.figures:
            context = _row_key(clauses, index, figure) if is_row else _context(clauses, index)
            own = [token for token in clause.tokens if token is not figure]
            at = clause.tokens.index(figure)
            frames[figure.start] = Frame(
                needs=_terms(context + own),
                offers=everything,
                word_before=_lower(clause.tokens[at - 1]) if at else "",
                word_after=stem(_lower(clause.tokens[at + 1])) if at < len(own) else "",
                tense=next((_TENSES[word] for word in map(_lower, own) if word in _TENSES), ""),
                vague=vague,
            )
    return frames


def _clauses(text: str) -> list[_Clause]:
    tokens: list[str | Figure] = []
    done = 0
    for figure in figures_in(text):
        if not (figure.partner and figure.partner.start < figure.start):
            tokens += _TOKEN.findall(text, done, max(done, figure.hedge_start))
        tokens.append(figure)
        done = figure.end
    clauses = [_Clause("")]
    for token in tokens + _TOKEN.findall(text, done):
        if isinstance(token, str) and token in _BREAKS:
            clauses.append(_Clause(token))
        else:
            clauses[-1].tokens.append(token)
    return [clause for clause in clauses if clause.tokens]


def _context(clauses: list[_Clause], index: int) -> list[str | Figure]:
    """What the other clauses of a sentence add to one of them."""
    context: list[str | Figure] = []
    has_subject = clauses[index].first in _ARTICLES
    for clause in clauses[:index]:
        if not clause.figures or clause.first in _QUALIFIERS:
            context += clause.tokens
        elif not has_subject:
            context += clause.subject
            has_subject = True
    for clause in clauses[index + 1 :]:
        if clause.first in _QUALIFIERS or (clause.opener == "(" and not clause.figures):
            context += clause.tokens
    return context


def _row_key(cells: list[_Clause], index: int, figure: Figure) -> list[str | Figure]:
    """A row's first cell says what the row is about, unless it is one more value like this one."""
    key = cells[0]
    if not index or any(other.dimension == figure.dimension != "" for other in key.figures):
        return []
    return key.tokens[key.tokens.index(":") + 1 :] if ":" in key.tokens else key.tokens


def _terms(tokens: list[str | Figure]) -> frozenset[str]:
    terms = set()
    for token in tokens:
        if isinstance(token, Figure):
            terms.add(token.key)
        elif token in _UNREAL or (token.isupper() and len(token) > 1):
            terms.add(token.lower())
        elif token.lower() not in FUNCTION_WORDS and token != ":":
            terms.add(_SYNONYMS.get(stem(token), stem(token)))
    return frozenset(terms - _LIGHT)


def _lower(token: str | Figure) -> str:
    return token.lower() if isinstance(token, str) else ""
