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
    parse,
    uncapitalised,
)
from localcite.claims.statements import finished, with_antecedent
from localcite.text import terms

_YES_OR_NO = re.compile(r"(yes|no|true|false)(?:[.!]?$|(?:[,.!:;]| ?[-–—]) ?)", re.IGNORECASE)
_ASSENT = re.compile(
    r"(?:of course|absolutely|certainly|definitely|sure(?: thing)?|indeed|correct|yep|yeah)( not)?"
    r"(?=$|[,.!:;]| ?[-–—] |—)",
    re.IGNORECASE,
)
_YES_NO_QUESTION = re.compile(
    rf"(?:(?!wh[aoiy]|how)[^,]+, )??(?=(?:{'|'.join(sorted(AUXILIARIES))})(?:n['’]t)? )", re.I
)
"""Matches up to the verb that opens the question proper: "If I am late, can I"."""
_OFFERS_HELP = re.compile(r"\W+(?:here\b|I\b|let me|happy|glad)", re.IGNORECASE)
_REQUEST = re.compile(
    r"\w+ (?:you (?:please|mind|tell|explain|help|give me|show|list|describe|summari[sz]e|provide"
    r"|find|check|look|write|clarify|answer|know|let me|walk me|remind|outline|compare)|I ask)\b",
    re.IGNORECASE,
)
_ONLY_AGREES = re.compile(r"(?:(?:\w+) (?:\w+n['’]t|\w+(?: not)?))?\W*")
_COMPLEMENT = re.compile(
    r"\w+(?:ed|ble|ive|ful|ous|ory)|more|less|safe|free|open|valid|legal|true|due|paid|able|still|good|\d.*"
)
_LONGEST_QUESTION = 300


def opens_with_assent(answer: str, question: str) -> bool:
    """Whether an opening "Of course" answers a yes-or-no question, and is no mere courtesy."""
    question, assent = _last_question(question), _ASSENT.match(answer)
    asks = _YES_NO_QUESTION.match(question)
    if not assent or not asks or _REQUEST.match(question, asks.end()):
        return False
    return bool(assent[1]) or not _OFFERS_HELP.match(answer, assent.end())


def as_yes_or_no(text: str) -> str:
    assent = _ASSENT.match(text)
    return ("No" if assent[1] else "Yes") + text[assent.end() :] if assent else text


def as_answer(text: str, question: str, *, is_first: bool) -> str:
    """A reply as a statement. Only the first claim after a question can be a short answer."""
    question = _last_question(question)
    if not question:
        return text
    asked = capitalised(question.rstrip("?？ ")) + "?"
    if reply := _YES_OR_NO.match(text):
        rest, agrees = text[reply.end() :], reply[1].lower() in ("yes", "true")
        stated = _declarative(question.rstrip("? "), agrees)
        if _ONLY_AGREES.fullmatch(rest) and not set(terms(rest)) - {"not", "don", "doesn", "isn"}:
            return stated or f"{asked} {capitalised(text)}"
        covers = set(terms(question)) <= set(terms(rest))
        restates = covers and agrees != bool(NEGATION.search(rest))
        if restates or not stated:
            return rest if restates or not is_first else f"{asked} {capitalised(text)}"
        return f"{finished(stated)} {capitalised(with_antecedent(rest, stated))}"
    if is_first and is_clause(text):
        return _spelled_out(text, question)
    if not is_first or len(text.split()) > 8 or is_instruction(text):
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


def _last_question(text: str) -> str:
    question = re.split(r"(?<=[.?!]) (?=[A-Z])(?!True or)", " ".join(text[-2000:].split()))[-1]
    return question if len(question) <= _LONGEST_QUESTION else ""


def _spelled_out(text: str, question: str) -> str:
    """Read the subject "the limit" as the question's "the seat limit on the basic plan"."""
    clause = parse(text)
    bare = clause and not clause.opening and re.fullmatch(r"[Tt]he ([\w -]+) ", clause.subject)
    if not clause or not bare:
        return text
    phrase = re.match(
        r"(?:wh\w+|how(?: \w+)?)(?:['’]s| is| are| was| were) the (?P<kind>(?:[\w'’-]+ ){0,3})"
        rf"{bare[1]}(?P<scope>(?: (?:of|on|for|in|at|to|under) .+?)?)"
        r"(?: \w+ed| held| due| paid| made| built)?(?:[,?]|$| (?:and|if|when)\b)",
        question,
        re.IGNORECASE,
    )
    if not phrase or re.search(r"\b(?:I|my|me|our|this)\b", phrase["scope"]):
        return text
    if set(terms(phrase["scope"])) & set(terms(clause.rest)):
        return text  # It says for itself which one it means.
    return f"the {phrase['kind']}{bare[1]}{phrase['scope']} {clause.verb}{clause.rest}"


def _declarative(question: str, agrees: bool) -> str | None:
    """Turn "Is the fee waived" into "the fee is waived", or its denial."""
    asks = _YES_NO_QUESTION.match(question)
    if not asks:
        return None
    helper, *words = question[asks.end() :].split()
    helper = helper.lower()
    if helper not in AUXILIARIES or len(words) < 2 or "or" in words:
        return None
    length = _subject_length(words, helper)
    if length is None:
        return None
    subject, rest = [*asks[0].split(), *words[:length]], words[length:]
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
