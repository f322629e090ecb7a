"""Cuts a claim into its phrases, to tell which of them the sources back."""

import re
from collections.abc import Sequence
from itertools import pairwise

from localcite.claims import Claim
from localcite.claims.grammar import is_clause, is_predicate, parse
from localcite.findings.dossier import Exhibit, lacking
from localcite.report import Span
from localcite.text import terms, trimmed

_JOINT = re.compile(
    r"[;:()—]|,(?!\d)|\.$|\b(?:and|but|while|whereas|which|because|although|including|as well as"
    r"|such as|due to|plus|along with)\b"
)
_MOSTLY = 0.5


def phrases(text: str) -> list[tuple[int, int]]:
    joints = [(0, 0), *(joint.span() for joint in _JOINT.finditer(text)), (len(text), len(text))]
    spans = (trimmed(text, left[1], right[0]) for left, right in pairwise(joints))
    return [(start, end) for start, end in spans if start < end]


def backed_phrases(statement: str, exhibit: Exhibit) -> list[str]:
    """The phrases whose words are mostly in the source, likeliest first."""
    scored = [
        (share * len(wanted), statement[start:end])
        for start, end in phrases(statement)
        if len(wanted := set(terms(statement[start:end]))) >= 2
        and (share := exhibit.index.closest(wanted)[1]) > _MOSTLY
    ]
    return [phrase for _, phrase in sorted(scored, reverse=True)]


def as_statement(phrase: str, statement: str) -> str:
    """A phrase with the subject, and if need be the verb, that it shares with its statement."""
    clause = parse(statement)
    if not clause or statement.find(phrase) < statement.find(clause.verb):
        return phrase
    if is_predicate(phrase):
        return f"{clause.subject}{phrase}."
    return phrase if is_clause(phrase) else f"{clause.subject}{clause.verb} {phrase}."


def unsupported_parts(claim: Claim, exhibits: Sequence[Exhibit]) -> list[Span]:
    """Of a claim found wanting, the phrases whose words the sources mostly lack, or all of it."""
    text, offset = _without_markers(claim), claim.span.start
    asserted = set(terms(claim.statement))
    absent = lacking(asserted, exhibits)
    shares = {
        (start, end): len(wanted & absent) / len(wanted)
        for start, end in phrases(text)
        if (wanted := asserted.intersection(terms(text[start:end])))
    }
    least = min(_MOSTLY, max(shares.values(), default=0))
    spans: list[tuple[int, int]] = []
    joins_previous = False
    for (start, end), share in shares.items():
        if share >= least:
            spans.append((spans.pop()[0] if joins_previous else start, end))
        joins_previous = share >= least
    return [
        Span(text=claim.span.text[start:end], start=offset + start, end=offset + end)
        for start, end in spans
    ] or [claim.span]


def _without_markers(claim: Claim) -> str:
    """The claim's text with its markers blanked, so that offsets hold."""
    letters = list(claim.span.text)
    for marker in claim.markers:
        for at in range(max(marker.start, claim.span.start), min(marker.end, claim.span.end)):
            letters[at - claim.span.start] = " "
    return "".join(letters)
