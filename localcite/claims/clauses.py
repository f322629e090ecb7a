"""Cut a sentence with several markers into clauses that can each be judged alone."""

import itertools
import re
from dataclasses import dataclass

from localcite.claims.framing import unframed
from localcite.claims.grammar import (
    AUXILIARIES,
    DETERMINERS,
    PREPOSITIONS,
    VERBS,
    Clause,
    is_clause,
    is_english,
    is_instruction,
    is_plural,
    is_predicate,
    parse,
)
from localcite.claims.ids import unique
from localcite.claims.markers import SPEAKS
from localcite.claims.prose import Bounds, Prose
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
    r"(?:;|,? (?:and|but|while|whereas|although))(?: according to| in)? $|, $", re.IGNORECASE
)
_NEW_SPEAKER = re.compile(r"(?:;|, (?:and|but)|,? (?:while|whereas)) [^,;]+$")
_LIST_OPENS = re.compile(r".*(?:\b(?:includ(?:es?|ing)|such as|like)|:) ")
_CLOSING_NAME = re.compile(r"(?<= )(?:[A-Z][\w'’.-]*,? (?:and )?){0,5}[A-Z][\w'’.-]*$")
_PAUSES = ",;，；"
_LONGEST_STEM = 600


def split_clauses(prose: Prose, start: int, end: int) -> list[Part]:
    """The clause before each marker. Pieces that assert nothing alone stay together."""
    pieces = _pieces(prose, start, end)
    if len(pieces) == 1:
        return [Part(start, end, prose.plain(start, end))]
    runs = [[pieces[0]]]
    readings = [""]
    stem = _read(prose, pieces[0])  # The last clause that had its own verb.
    for previous, piece in itertools.pairwise(pieces):
        text = prose.plain(*piece)
        if alone := _alone(prose, previous, piece, unframed(stem), text):
            runs.append([piece])
            readings.append(alone)
            stem = alone[:_LONGEST_STEM] if parse(f"It {text.lstrip(', ')}") else stem
        else:
            runs[-1].append(piece)
            if not readings[-1] and piece[0] - start < _LONGEST_STEM:
                stem = _read(prose, (start, piece[1]))
    parts = []
    for run, reading in zip(runs, readings, strict=True):
        first, last = run[0][0], run[-1][1]
        if reading:
            tail = prose.plain(run[0][1], last)
            reading += tail if tail[:1] in ",;:.)" else f" {tail}"
        else:
            reading = prose.plain(first, last)
            conceded = _CONCESSION.match(reading) if len(runs) > 1 else None
            reading = reading[conceded.end() :] if conceded else reading
        first += first > start and prose.answer[first] in _PAUSES
        last += last < end and prose.answer[last] in _PAUSES
        parts.append(Part(*trimmed(prose.answer, first, last), reading))
    return parts


def _read(prose: Prose, span: Bounds) -> str:
    return prose.plain(span[0], min(span[1], span[0] + _LONGEST_STEM))


def _pieces(prose: Prose, start: int, end: int) -> list[Bounds]:
    """The stretches between markers, joined where one plainly carries on the other."""
    first, *rest = itertools.pairwise([start, *_cuts(prose, start, end), end])
    pieces = [first]
    for previous, piece in zip([first, *rest], rest, strict=False):
        joiner = _JOINER.match(_read(prose, piece))
        assert joiner
        is_comma = not joiner["word"] and joiner["pause"] == ","
        if not joiner[0].strip() or (is_comma and _quotes_same_source(prose, previous, piece)):
            pieces[-1] = (pieces[-1][0], piece[1])
        else:
            pieces.append(piece)
    return pieces


def _same_source(prose: Prose, previous: Bounds, piece: Bounds) -> bool:
    earlier, later = (unique(m.ids for m in prose.marks_in(*span)) for span in (previous, piece))
    return earlier == later


def _quotes_same_source(prose: Prose, previous: Bounds, piece: Bounds) -> bool:
    """A marker on quoted words cites those words, so more from one source add no claim."""
    at = prose.marks_in(*previous)[-1].start
    is_quoted = prose.answer[max(0, at - 2) : at].rstrip().endswith(('"', "”"))
    return is_quoted and _same_source(prose, previous, piece)


def _cuts(prose: Prose, start: int, end: int) -> list[int]:
    """Where one marker's words give way to the next one's. The last marker takes the tail."""
    cuts = []
    for mark, following in itertools.pairwise(prose.marks_in(start, end)):
        between = prose.plain(mark.end, following.start)
        if prose.precedes_claim(following):
            window = max(mark.end, following.start - 30)
            joiner = _BEFORE_SPEAKER.search(prose.answer, window, following.start)
            if joiner and joiner[0] == ", " and not SPEAKS.match(prose.answer, following.end):
                continue
            if joiner and (not prose.precedes_claim(mark) or len(between.split()) > 2):
                cuts.append(joiner.start())
        elif SPEAKS.match(prose.answer, following.end) and (
            speaker := _NEW_SPEAKER.search(
                prose.answer, max(mark.end, following.start - 60), following.start
            )
        ):
            cuts.append(speaker.start())
        elif WORD.search(between) and not prose.precedes_claim(mark):
            cuts.append(mark.end)
    return cuts


def _alone(prose: Prose, previous: Bounds, piece: Bounds, stem: str, text: str) -> str | None:
    """How a piece reads without the one before it, or None if either needs the other."""
    joiner = _JOINER.match(text)
    assert joiner
    own = unframed(text[joiner.end() :])
    same_ids = _same_source(prose, previous, piece)
    if not own:
        return None
    if prose.precedes_claim(prose.marks_in(*piece)[0]):
        return own
    conceded = _CONCESSION.match(stem)
    stem = stem[conceded.end() :] if conceded else stem
    if not is_english(stem + " " + own):
        return own if min(len(WORD.findall(stem)), len(WORD.findall(own))) >= 4 else None
    clause = parse(stem)
    if is_instruction(stem) and not clause and joiner["word"] and is_instruction(own):
        return own
    if not clause or (_DEPENDS.match(stem) and not clause.opening):
        return None
    if _DEPENDS.match(own):
        name = _CLOSING_NAME.search(clause.rest)
        relative = re.match(r"(?:which|who) ", own)
        if name and relative and not same_ids and is_predicate(own[relative.end() :]):
            return f"{name[0]} {own[relative.end() :]}"
        return None
    if joiner["word"] and _echoes_verb(clause, own):
        return f"{clause.opening}{clause.subject}{own}"
    contrasts = _CONCESSION.match(joiner["word"] or "") and AUXILIARIES & set(own.split()[1:])
    if (is_clause(own) or (contrasts and own[0].isupper())) and (
        joiner["word"] or joiner["pause"] in (";", ".") or conceded or not same_ids
    ):
        return f"{clause.opening}{own}" if _DEPENDS.match(clause.opening) else own
    if _quotes_same_source(prose, previous, piece):
        return None
    if not (joiner["word"] or joiner["pause"] in (",", ";")):
        return None
    return _completed(clause, own, listed=bool(joiner["word"]) or not same_ids)


def _echoes_verb(clause: Clause, fragment: str) -> bool:
    """Whether an unlisted word is a second verb, by its ending: "weighs 3 kg and retails at"."""
    first, second, *_ = [*fragment[:100].split(), ""]
    if clause.verb.split()[0] in AUXILIARIES or not first.islower() or is_predicate(fragment):
        return False
    if clause.verb.endswith("ed"):
        return first.endswith("ed") and second != "by"
    return clause.verb.endswith("s") and first.endswith("s") and second in ("at", "as", "into")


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
        return rest[: name.start()].removesuffix("the " if first == "The" else "")
    words = rest.split()
    for at, word in enumerate(words[:2]):
        if word in DETERMINERS or not word.isalpha() or not word.islower():
            break
        if word in PREPOSITIONS and at + 1 < len(words):
            takes_verb = word == "to" and words[at + 1] in VERBS and first not in VERBS
            return f" {' '.join(words[: at + 1 + takes_verb])} "
    return " "
