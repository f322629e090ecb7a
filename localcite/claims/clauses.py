"""Cut a sentence with several markers into clauses that can each be judged alone."""

import itertools
import re
from dataclasses import dataclass

from localcite.claims.framing import unframed
from localcite.claims.grammar import (
    DETERMINERS,
    PREPOSITIONS,
    VERBS,
    Clause,
    is_clause,
    is_instruction,
    is_plural,
    is_predicate,
    parse,
)
from localcite.claims.ids import unique
from localcite.claims.prose import Prose
from localcite.text import WORD, terms, trimmed


@dataclass
class Part:
    """A span of the answer, and how it reads alone."""

    start: int
    end: int
    text: str


_JOINER = re.compile(
    r"(?P<pause>[,;:.，；、—–]|-+ )? ?(?P<word>(?:and|but|or|while|whereas|although|though|yet|so"
    r"|as well as|plus|und|aber|et|mais|y|pero)\b ?)?",
    re.IGNORECASE,
)
_CONCESSION = re.compile(r"(?:although|though|even though|while|whereas) ", re.IGNORECASE)
_DEPENDS = re.compile(
    r"(?:if|unless|when|once|because|since|provided|only|except|not|which|who|where|that|with"
    r"|including|such as|\w+ing (?:the|a|an|to|in))\b",
    re.IGNORECASE,
)
_BEFORE_SPEAKER = re.compile(
    r"(?:;|,? (?:and|but|while|whereas|although))(?: according to| in)? $", re.IGNORECASE
)
_LIST_OPENS = re.compile(r".*(?:\b(?:includ(?:es?|ing)|such as|like)|:) ")
_CLOSING_NAME = re.compile(r"(?<= )(?:[A-Z][\w'’.-]* ){0,5}[A-Z][\w'’.-]*$")
_LONGEST_STEM = 600


def split_clauses(prose: Prose, start: int, end: int) -> list[Part]:
    """The clause before each marker. Pieces that assert nothing alone stay together."""
    pieces = list(itertools.pairwise([start, *_cuts(prose, start, end), end]))
    parts = [Part(*pieces[0], prose.plain(*pieces[0]))]
    stem = parts[0].text  # The last clause that had its own subject.
    for previous, piece in itertools.pairwise(pieces):
        last, text = parts[-1], prose.plain(*piece)
        alone = _alone(prose, previous, piece, unframed(stem[:_LONGEST_STEM]), text)
        if alone:
            last.text = (
                _CONCESSION.sub("", last.text, 1) if _CONCESSION.match(last.text) else last.text
            )
            parts.append(Part(*piece, alone))
            stem = alone
        else:
            last.end, last.text = piece[1], _joined(prose, last, piece, text)
            stem = last.text
    for part, following in itertools.pairwise(parts):
        following.start += prose.answer[following.start] in ",;，；"
        part.end = following.start
    return [Part(*trimmed(prose.answer, part.start, part.end), part.text) for part in parts]


def _joined(prose: Prose, last: Part, piece: tuple[int, int], text: str) -> str:
    spaced = text[:1] not in ",;:.)" and " " in prose.answer[piece[0] : piece[0] + 1]
    return f"{last.text}{' ' * spaced}{text}"


def _cuts(prose: Prose, start: int, end: int) -> list[int]:
    """Where one marker's words give way to the next one's. The last marker takes the tail."""
    cuts = []
    for mark, following in itertools.pairwise(prose.marks_in(start, end)):
        between = prose.plain(mark.end, following.start)
        if prose.precedes_claim(following):
            window = max(mark.end, following.start - 30)
            joiner = _BEFORE_SPEAKER.search(prose.answer, window, following.start)
            if joiner and (not prose.precedes_claim(mark) or len(between.split()) > 2):
                cuts.append(joiner.start())
        elif WORD.search(between) and not prose.precedes_claim(mark):
            cuts.append(mark.end)
    return cuts


def _alone(
    prose: Prose, previous: tuple[int, int], piece: tuple[int, int], stem: str, text: str
) -> str | None:
    """How a piece reads without the one before it, or None if either needs the other."""
    joiner = _JOINER.match(text)
    assert joiner
    own = unframed(text[joiner.end() :])
    marks, earlier = prose.marks_in(*piece), prose.marks_in(*previous)
    same_ids = unique(m.ids for m in marks) == unique(m.ids for m in earlier)
    if not joiner[0].strip() or not own:
        return None
    if prose.precedes_claim(marks[0]):
        return own
    conceded = _CONCESSION.match(stem)
    stem = stem[conceded.end() :] if conceded else stem
    if not _is_english(stem + " " + own):
        return own if min(len(WORD.findall(stem)), len(WORD.findall(own))) >= 4 else None
    clause = parse(stem)
    if is_instruction(stem) and not clause and joiner["word"] and is_instruction(own):
        return own
    if not clause or _DEPENDS.match(stem) and not clause.opening:
        return None
    if _DEPENDS.match(own):
        name = _CLOSING_NAME.search(clause.rest)
        relative = re.match(r"(?:which|who) ", own)
        if name and relative and not same_ids and is_predicate(own[relative.end() :]):
            return f"{name[0]} {own[relative.end() :]}"
        return None
    if is_clause(own) and (
        joiner["word"] or joiner["pause"] in (";", ".") or conceded or not same_ids
    ):
        return f"{clause.opening}{own}" if _DEPENDS.match(clause.opening) else own
    # A marker on quoted words cites those words, so more of them from one source add no claim.
    if same_ids and prose.answer[max(0, earlier[-1].start - 2) : earlier[-1].start].strip() in '"”':
        return None
    if not (joiner["word"] or joiner["pause"] in (",", ";")):
        return None
    return _completed(clause, own, listed=bool(joiner["word"]) or not same_ids)


def _completed(clause: Clause, fragment: str, *, listed: bool) -> str | None:
    """Give a predicate its subject, or put a fragment in the place of its counterpart."""
    subject = clause.opening + clause.subject
    first = fragment.split()[0]
    helper = clause.verb.rpartition(" ")[0]
    if is_predicate(fragment):
        is_passive = helper and first.endswith("ed") and fragment.split()[1:2] == ["by"]
        return f"{subject}{helper} {fragment}" if is_passive else subject + fragment
    if (
        first in VERBS
        and is_instruction(fragment)
        and (helper or is_plural(clause.subject or "it"))
    ):
        is_modal = helper and clause.verb.rpartition(" ")[2] in VERBS
        return f"{subject}{helper} {fragment}" if is_modal else subject + fragment
    if not listed or not clause.rest.strip():
        return None
    if gapped := _gapped(clause, fragment):
        return clause.opening + gapped
    kept = _before_counterpart(clause.rest, fragment)
    return None if kept is None else f"{subject}{clause.verb}{kept}{fragment}"


def _gapped(clause: Clause, fragment: str) -> str | None:
    """Restore the verb of "the Porto office in 2019", after "The Lisbon office opened in 2015"."""
    after_verb = clause.rest.split()[0]
    pattern = rf" (?={after_verb} )" if after_verb in PREPOSITIONS else r" (?=[$€£]?\d)"
    gap = re.search(pattern, fragment)
    if not gap or not (after_verb in PREPOSITIONS or re.match(r"[$€£]?\d", after_verb)):
        return None
    subject = fragment[: gap.start()]
    are_names = subject[0].isupper() and clause.subject.strip().istitle()
    if are_names or set(terms(subject)) & set(terms(clause.subject)):
        return f"{subject} {clause.verb}{fragment[gap.start() :]}"
    return None


def _before_counterpart(rest: str, fragment: str) -> str | None:
    """The words between the verb and the phrase that a fragment is listed beside."""
    first = fragment.split()[0]
    if first in PREPOSITIONS:
        at = rest.rfind(f" {first} ")
        return rest[: at + 1] if at >= 0 else None
    if opens := _LIST_OPENS.match(rest):
        return opens[0]
    name = _CLOSING_NAME.search(rest)
    if name and first[0].isupper() and len(fragment.split()) <= 4:
        return rest[: name.start()]
    words = rest.split()
    for at, word in enumerate(words[:2]):
        if word in DETERMINERS or word[0].isdigit():
            break
        if word in PREPOSITIONS and at + 1 < len(words):
            takes_verb = word == "to" and words[at + 1] in VERBS and first not in VERBS
            return f" {' '.join(words[: at + 1 + takes_verb])} "
    return " "


def _is_english(text: str) -> bool:
    foreign = r"[\u0370-\u03ff]{3}|[\u0400-\u1fff\u3040-\ud7af]|\b(?:der|das|und|ist|les|est|los|del|une|una)\b"
    return not re.search(foreign, text) or " the " in text
