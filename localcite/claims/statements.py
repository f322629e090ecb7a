"""Complete a claim with what it leans on, so that a judge can read it alone."""

import re

from localcite.claims.framing import unframed
from localcite.claims.grammar import (
    ADVERBS,
    AUXILIARIES,
    BE,
    DETERMINERS,
    NEGATION,
    PREPOSITIONS,
    PRONOUNS,
    VERBS,
    capitalised,
    is_clause,
    is_instruction,
    is_plural,
    is_predicate,
    parse,
    uncapitalised,
)
from localcite.claims.ids import SourceIds
from localcite.text import terms

DENIES = re.compile(
    rf"{NEGATION.pattern}|\b(?:myths?|false|misconceptions?|avoid|prohibited|forbidden|banned"
    r"|exclu(?:ded|sions?)|untrue|wrong|incorrect|don['’]ts)\b",
    re.IGNORECASE,
)
_LABEL = re.compile(r"([^:.!?]{1,80}?)(?::| [-–—]) (?=\S)")
_PRONOUN = re.compile(r"(it|they|he|she|its|their|his|her)(?:['’](s|re))? (?=\w)", re.IGNORECASE)
_DUMMY_IT = re.compile(
    r"it(?:['’]s| \w+)(?: (?:also|not|be|been|\w+ly))* (?:\w+ (?:to|that|whether|if|for \w+ to)\b"
    r"(?<!used to)(?<!designed to)(?<!able to)|that\b)|it (?:takes|depends|seems|appears|rains)",
    re.IGNORECASE,
)
_YES_OR_NO = re.compile(r"(yes|no|true|false)(?:[.!]?$|(?:[,.!:;]| ?[-–—]) ?)", re.IGNORECASE)
_ONLY_AGREES = re.compile(r"(?:(?:\w+) (?:\w+n['’]t|\w+(?: not)?))?\W*")
_COMPLEMENT = re.compile(
    r"\w+(?:ed|ble|ive|ful|ous|ory)|safe|free|open|valid|legal|true|due|paid|able|still|good|\d.*"
)
_LONGEST_QUESTION = 300


def finished(text: str) -> str:
    """As a sentence: with a capital letter and a full stop."""
    text = capitalised(text.strip().rstrip(",;:，；： "))
    return text if re.search(r"[.!?。！？][\"”’')]*$|[^\0-\u2e7f]$|^$", text[-6:]) else text + "."


def without_label(text: str, sources: SourceIds) -> tuple[str, str]:
    """Work the label of "Label: text" into the text; also return a label that was only a title.

    A label stays when it could change what is claimed: it has a figure or a denial, the text
    is no sentence without it, or the sources use it and so it may name a thing.
    """
    match = _LABEL.match(text)
    if not match or len(match[1].split()) > 7:
        return text, ""
    label, rest = match[1], unframed(text[match.end() :])
    if not rest or is_clause(label) or DENIES.search(label):
        return text, ""
    pronoun = _PRONOUN.match(rest)
    if pronoun and not _DUMMY_IT.match(rest) and sources.mention(label):
        return _replace_pronoun(pronoun, label), ""
    if is_predicate(rest) and not is_predicate(label):
        return f"{label} {uncapitalised(rest)}", ""
    if is_clause(rest) or is_instruction(rest):
        adds = not set(terms(label)) <= set(terms(rest))
        if not (adds and (re.search(r"\d", label) or sources.mention(label))):
            return rest, label
    return f"{label}: {rest}", ""


def with_antecedent(text: str, previous: str) -> str:
    """Replace a leading pronoun by the previous sentence's subject, where nothing rivals it."""
    pronoun = _PRONOUN.match(text)
    clause = parse(previous) if pronoun and not _DUMMY_IT.match(text) else None
    if not pronoun or not clause:
        return text
    subject = re.split(r", | \(", clause.subject)[0].strip()
    subject = (
        re.sub(r"['’]s .*", "", subject)
        if pronoun[1].lower() != "it" and "s " in subject and _is_personal(pronoun)
        else subject
    )
    words = subject.split()
    if not 0 < len(words) <= 8 or words[0].lower() in PRONOUNS | {"no", "that", "here", "one"}:
        return text
    if words[-1].lower() in DETERMINERS or _PRONOUN.match(subject + " x") or ":" in subject:
        return text
    rival = (clause.rest.split() or ["."])[0]
    verb = clause.verb.split()
    acts_on = verb[0] not in AUXILIARIES and rival not in PREPOSITIONS
    if _is_personal(pronoun):
        fits = words[-1].istitle() and not is_plural(subject.rstrip("s")) and words[0] != "The"
        fits = fits and not (acts_on and rival.istitle())
    elif pronoun[1].lower() in ("they", "their"):
        fits = is_plural(subject) or verb[0] in ("are", "were", "have")
    else:
        is_singular = (
            verb[0] in ("is", "was", "has") or verb[-1].endswith("s") or not is_plural(subject)
        )
        is_past = not verb[-1].endswith("s")
        has_object = rival == "the" or rival.istitle() or (is_past and rival in DETERMINERS)
        fits = is_singular and not (acts_on and has_object)
    return _replace_pronoun(pronoun, subject) if fits else text


def _is_personal(pronoun: re.Match[str]) -> bool:
    return pronoun[1].lower() in ("he", "she", "his", "her")


def _replace_pronoun(pronoun: re.Match[str], subject: str) -> str:
    rest = pronoun.string[pronoun.end() :]
    if pronoun[1].lower() in ("its", "their", "his", "her"):
        return f"{subject}' {rest}" if subject.endswith("s") else f"{subject}'s {rest}"
    verb = {"s": "has " if rest.startswith(("been", "got")) else "is ", "re": "are "}
    return f"{subject} {verb.get(pronoun[2], '')}{rest}"


def as_answer(text: str, question: str, *, is_first: bool) -> str:
    """Read "Yes", "No" or an opening fragment together with the question."""
    question = re.split(r"(?<=[.?!]) (?=[A-Z])(?!True or)", " ".join(question[-2000:].split()))[-1]
    if not question or len(question) > _LONGEST_QUESTION:
        return text
    asked = capitalised(question.rstrip("?？ ")) + "?"
    if reply := _YES_OR_NO.match(text):
        rest, agrees = text[reply.end() :], reply[1].lower() in ("yes", "true")
        stated = _declarative(question.rstrip("? "), agrees)
        if _ONLY_AGREES.fullmatch(rest) and not set(terms(rest)) - {"not", "don", "doesn", "isn"}:
            return stated or f"{asked} {capitalised(text)}"
        restates = set(terms(question)) <= set(terms(rest)) and agrees != bool(
            NEGATION.search(rest)
        )
        if restates or not stated:
            return rest if restates or not is_first else f"{asked} {capitalised(text)}"
        return f"{finished(stated)} {capitalised(with_antecedent(rest, stated))}"
    words = text.split()
    if not is_first or len(words) > 8 or is_clause(text) or is_instruction(text):
        return text
    if len(words) > 4 and not text.isascii() or len(text) > 12 * len(words):
        return text  # The grammar here cannot tell a fragment in another language.
    short = text.rstrip(". ")
    if match := re.fullmatch(r"(?:what|who) (is|are|was|were) (the .+?)\??", question, re.I):
        return f"{match[2]} {match[1]} {uncapitalised(short)}"
    match = re.fullmatch(
        r"(?:what|who) ((?!do|did|can|is|are|was|were|sh|w[io]).+?)\??", question, re.I
    )
    return f"{short} {match[1]}" if match and is_predicate(match[1]) else f"{asked} {text}"


def _declarative(question: str, agrees: bool) -> str | None:
    """Turn "Is the fee waived" into "the fee is waived", or its denial."""
    helper, *words = question.split() or [""]
    helper = helper.lower()
    if helper not in AUXILIARIES or len(words) < 2 or "or" in words:
        return None
    length = _subject_length(words, helper)
    if length is None:
        return None
    subject, rest = words[:length], words[length:]
    if agrees and helper in ("do", "does") and rest[0] in VERBS:
        verb = rest[0] if helper == "do" else re.sub(r"(?<=[^aeiou])y$", "ie", rest[0])
        ending = (
            "" if helper == "do" else "es" if verb.endswith(("s", "sh", "ch", "x", "o")) else "s"
        )
        return " ".join([*subject, verb + ending, *rest[1:]])
    return " ".join([*subject, helper, *([] if agrees else ["not"]), *rest])


def _subject_length(words: list[str], helper: str) -> int | None:
    if words[0].lower() in PRONOUNS:
        return 1
    for at, word in enumerate(words[1:], start=1):
        if words[at - 1].lower() in DETERMINERS | PREPOSITIONS:
            continue
        following = (words[at + 1 :] or [""])[0]
        if helper in BE or helper in ("has", "have", "had"):
            ends = _COMPLEMENT.fullmatch(word) or word in DETERMINERS or not following
            if ends or (following in PREPOSITIONS - {"of"} and word.islower() and at > 1):
                return at
        elif (
            word in ADVERBS or word in ("be", "have") or (word in VERBS and following not in VERBS)
        ):
            return at
    return None


def row_statement(label: str, cells: list[tuple[str, str]]) -> str:
    """A table row as "label: header is value"."""
    values = [
        value if not header or is_clause(value) else f"{header} is {value.rstrip('.')}"
        for header, value in cells
    ]
    return f"{label}: {'; '.join(values)}" if label and values else label or "; ".join(values)
