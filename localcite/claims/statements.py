"""Complete a claim with what it leans on, so that a judge can read it alone."""

import re

from localcite.claims.framing import unframed
from localcite.claims.grammar import (
    AUXILIARIES,
    DETERMINERS,
    NEGATION,
    PREPOSITIONS,
    PRONOUNS,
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
_QUALIFIES = re.compile(
    r"^(?:\w+ly |now )?\w+[^e]ed(?: \w+ly| (?:in|on|by|as|for|from|since|until) .*)?$"
    r"|^(?:if|when|unless|until|for|in|during|under|after|before|formerly|previously)(?: |$)"
    r"|\b(?:only|cancell?ed|closed|discontinued|suspended|withdrawn|deprecated|obsolete|outdated"
    r"|expired|repealed|superseded|former|proposed|unconfirmed|rumou?rs?|fiction|hypothetical)\b",
    re.IGNORECASE,
)
_ASPECT = re.compile(
    r"(?:.* )?(?:\w{3,}(?:ing|[st]ion|ity|[ae]nce|ment|ness|cy)|price|cost|history|background"
    r"|purpose|origin|size|design|safety|dosage|usage|use|support|relief|health|care|impact)",
    re.IGNORECASE,
)
"""A title that names a side of the subject, and so is not the subject."""
SAYS_NOTHING = re.compile(
    r"(?:what .*|how .*|(?:the )?(?:\w+ )?(?:summary|overview|answers?|details|information|steps"
    r"|points|facts|instructions|directions|breakdown|conclusion|notes?|findings|takeaways|tips"
    r"|method|procedure)(?: are| is)?|the answer\b.* is|follow these steps|step \d+)?",
    re.IGNORECASE,
)
"""A title or lead-in that adds nothing to what comes under it."""
_LABEL = re.compile(r"([^:.!?]{1,80}?)(?::|(?<!\d) [-–—](?!.{0,200} [-–—] )) (?=\S)")
_OBJECT_NAME = re.compile(r"((?: [A-Z][\w&-]*)+)(?: (?!an?\b|the\b)[a-z\d]+)*\.?")
_PRONOUN = re.compile(r"(it|they|he|she|its|their|his|her)(?:['’](s|re))? (?=\w)", re.IGNORECASE)
_DUMMY_IT = re.compile(
    r"it(?:['’]s| \w+)(?: (?:also|not|be|been|\w+ly))* (?:\w+ (?:to|that|whether|if|for \w+ to)\b"
    r"(?<!used to)(?<!designed to)(?<!able to)|that\b)|it (?:takes|depends|seems|appears|rains)",
    re.IGNORECASE,
)


def finished(text: str) -> str:
    """As a sentence: with a capital letter and a full stop."""
    text = capitalised(text.strip().rstrip(",;:，；： "))
    return text if re.search(r"[.!?。！？][\"”’')]*$|[^\0-\u2e7f]$|^$", text[-6:]) else text + "."


def without_label(text: str, sources: SourceIds) -> tuple[str, str]:
    """Work the label of "Label: text" into the text; also return a label that was only a title.

    A label stays when it could change what is claimed: it qualifies the text or has a figure, the
    text is no sentence without it, or the sources use it and so it may name a thing.
    """
    match = _LABEL.match(text)
    if not match or len(match[1].split()) > 7:
        return text, ""
    label, rest = match[1], unframed(text[match.end() :])
    if not rest or is_clause(label) or qualifies(label):
        return text, ""
    pronoun = _PRONOUN.match(rest)
    if pronoun and not _DUMMY_IT.match(rest) and sources.mention(label):
        return _replace_pronoun(pronoun, label), ""
    if (named := with_antecedent(rest, label)) != rest:
        return named, ""
    if is_predicate(rest) and not is_predicate(label):
        return f"{label} {uncapitalised(rest)}", ""
    if (is_clause(rest) or is_instruction(rest)) and not narrows(label, rest, sources):
        return rest, label
    return f"{match[0]}{rest}", ""


def qualifies(title: str) -> bool:
    """Whether a title denies what is under it, or gives its status or scope: "Cancelled"."""
    return bool(DENIES.search(title) or (len(title.split()) <= 5 and _QUALIFIES.search(title)))


def narrows(label: str, sentence: str, sources: SourceIds) -> bool:
    """Whether a label may say whom or what the sentence under it is about."""
    adds = not set(terms(label)) <= set(terms(sentence))
    return (
        adds
        and not SAYS_NOTHING.fullmatch(label)
        and (bool(re.search(r"\d", label)) or sources.mention(label))
    )


def with_antecedent(text: str, previous: str) -> str:
    """Replace a leading pronoun by the title or subject before it, or by two rival names."""
    pronoun = _PRONOUN.match(text)
    if not pronoun or _DUMMY_IT.match(text):
        return text
    plural = pronoun[1].lower() in ("they", "their")
    clause = parse(previous)
    if not clause:
        fits = _names_a_subject(previous) and is_plural(previous) == plural
        fits = fits and (previous.istitle() or not _is_personal(pronoun))
        return _replace_pronoun(pronoun, previous) if fits else text
    subject = re.split(r", | \(", clause.subject)[0].strip()
    words = subject.split()
    if not 0 < len(words) <= 8 or words[0].lower() in PRONOUNS | {"no", "that", "here", "one"}:
        return text
    if (
        words[-1].lower() in DETERMINERS | {"there"}
        or _PRONOUN.match(subject + " x")
        or re.search('[:"]', subject)
    ):
        return text
    rival = (clause.rest.split() or ["."])[0]
    verb = clause.verb.split()
    acts_on = verb[0] not in AUXILIARIES and rival not in PREPOSITIONS
    if acts_on and not plural and (name := _OBJECT_NAME.fullmatch(clause.rest)):
        return _replace_pronoun(pronoun, f"{subject} or{name[1]}")
    if _is_personal(pronoun):
        fits = words[-1].istitle() and not is_plural(subject.rstrip("s")) and words[0] != "The"
        fits = fits and not (acts_on and rival.istitle())
    elif plural:
        fits = is_plural(subject) or verb[0] in ("are", "were", "have")
    else:
        is_singular = (
            verb[0] in ("is", "was", "has") or verb[-1].endswith("s") or not is_plural(subject)
        )
        is_past = not verb[-1].endswith("s")
        has_object = rival == "the" or rival.istitle() or (is_past and rival in DETERMINERS)
        fits = is_singular and not (acts_on and has_object)
    return _replace_pronoun(pronoun, subject) if fits else text


def _names_a_subject(title: str) -> bool:
    is_phrase = re.fullmatch(r"[^\s.,:!?]+(?: [^\s.,:!?]+){0,3}", title)
    is_other = SAYS_NOTHING.fullmatch(title) or _ASPECT.fullmatch(title) or qualifies(title)
    return bool(is_phrase) and not (is_other or is_instruction(title))


def _is_personal(pronoun: re.Match[str]) -> bool:
    return pronoun[1].lower() in ("he", "she", "his", "her")


def _replace_pronoun(pronoun: re.Match[str], subject: str) -> str:
    rest = pronoun.string[pronoun.end() :]
    if pronoun[1].lower() in ("its", "their", "his", "her"):
        return f"{subject}' {rest}" if subject.endswith("s") else f"{subject}'s {rest}"
    verb = {"s": "has " if rest.startswith(("been", "got")) else "is ", "re": "are "}
    return f"{subject} {verb.get(pronoun[2], '')}{rest}"
