"""Read a bare "Yes", "No" or short answer together with the question."""

import re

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
    is_english,
    is_instruction,
    is_predicate,
    uncapitalised,
)
from localcite.claims.statements import finished, with_antecedent
from localcite.text import terms

_YES_OR_NO = re.compile(r"(yes|no|true|false)(?:[.!]?$|(?:[,.!:;]| ?[-–—]) ?)", re.IGNORECASE)
_ONLY_AGREES = re.compile(r"(?:(?:\w+) (?:\w+n['’]t|\w+(?: not)?))?\W*")
_COMPLEMENT = re.compile(
    r"\w+(?:ed|ble|ive|ful|ous|ory)|more|less|safe|free|open|valid|legal|true|due|paid|able|still|good|\d.*"
)
_LONGEST_QUESTION = 300


def as_answer(text: str, question: str, *, is_first: bool) -> str:
    """A reply as a statement. Only the first claim after a question can be a short answer."""
    question = re.split(r"(?<=[.?!]) (?=[A-Z])(?!True or)", " ".join(question[-2000:].split()))[-1]
    if not question or len(question) > _LONGEST_QUESTION:
        return text
    asked = capitalised(question.rstrip("?？ ")) + "?"
    if reply := _YES_OR_NO.match(text):
        rest, agrees = text[reply.end() :], reply[1].lower() in ("yes", "true")
        stated = _declarative(question.rstrip("? "), agrees)
        if _ONLY_AGREES.fullmatch(rest) and not set(terms(rest)) - {"not", "don", "doesn", "isn"}:
            return stated or f"{asked} {capitalised(text)}"
        wanted = set(terms(question))
        covers = len(wanted & set(terms(rest))) >= 0.6 * len(wanted)
        restates = covers and agrees != bool(NEGATION.search(rest))
        if restates or not stated:
            return rest if restates or not is_first else f"{asked} {capitalised(text)}"
        return f"{finished(stated)} {capitalised(with_antecedent(rest, stated))}"
    words = text.split()
    if not is_first or len(words) > 8 or is_clause(text) or is_instruction(text):
        return text
    echoes = len(set(terms(text)) & set(terms(question))) > 1
    if echoes or not is_english(question):
        return text
    short = text.rstrip(". ")
    if match := re.fullmatch(r"(?:what|who) (is|are|was|were) (the .+?)\??", question, re.I):
        return f"{match[2]} {match[1]} {uncapitalised(short)}"
    asker, verb, *objects = [*asked[:-1].split(), "", ""]
    asks_subject = asker == "Who" or (asker == "What" and is_predicate(" ".join([verb, *objects])))
    if asks_subject and verb not in AUXILIARIES:
        return " ".join([short, verb, *objects])
    return f"{asked} {text}"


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
