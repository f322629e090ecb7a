"""Names what sets a claim apart from its evidence."""

import textwrap
from difflib import SequenceMatcher

from localcite.text import FUNCTION_WORDS, stem

_ALIKE = 0.5
_MAX_DIFFERING_WORDS = 4
_MAX_WORDS = 150
_PUNCTUATION = '.,;:!?"“”()'
_SMALL_WORDS = FUNCTION_WORDS - {"may", "might", "can", "could", "shall", "should", "will"}
_NEGATIONS = {"not", "no", "never", "without", "cannot", "neither", "nor"}


def quoted(text: str, longest: int = 160) -> str:
    text = " ".join(text.split())
    if len(text) > longest:
        text = textwrap.wrap(text[: longest + 1], longest)[0] + "…"
    return f"“{text}”"


def discrepancy(statement: str, passage: str) -> str | None:
    """Such as: the claim says “fell”, the source says “rose”. None unless the two run alike."""
    claimed, actual = _words(statement), _words(passage)
    matcher = SequenceMatcher(None, [*map(stem, claimed)], [*map(stem, actual)], autojunk=False)
    if sum(block.size for block in matcher.get_matching_blocks()) < _ALIKE * len(claimed):
        return None
    found = []
    for kind, start, end, source_start, source_end in matcher.get_opcodes():
        ours, theirs = claimed[start:end], actual[source_start:source_end]
        if kind == "equal" or max(len(ours), len(theirs)) > _MAX_DIFFERING_WORDS:
            continue
        differing = {word.lower() for word in ours + theirs}
        if kind == "replace" and not differing <= _SMALL_WORDS:
            found.append(_contrast(ours, theirs))
        elif differing & _NEGATIONS:
            ours = claimed[max(start - 1, 0) : end + 1]
            found.append(_contrast(ours, actual[max(source_start - 1, 0) : source_end + 1]))
    return "; ".join(found) if 1 <= len(found) <= 2 else None


def _contrast(ours: list[str], theirs: list[str]) -> str:
    return f"the claim says {quoted(' '.join(ours))}, the source says {quoted(' '.join(theirs))}"


def _words(text: str) -> list[str]:
    return [bare for word in text.split()[:_MAX_WORDS] if (bare := word.strip(_PUNCTUATION))]
