"""Just enough English grammar to find a clause's subject and verb, with no model.

It errs towards finding nothing; callers then keep the text whole.
"""

import functools
import re
from dataclasses import dataclass
from itertools import pairwise

from localcite.text import FUNCTION_WORDS


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


REPORTS = (
    r"says?|said|wr(?:ites?|ote)|tells?|told|reads?|finds?|found|holds?|held|puts? it|shows?"
    r"|(?:stat|not|declar|conclud|observ|argu|announc|indicat|describ|advis|rul|emphasi[sz]"
    r"|promis|stipulat|quot|acknowledg)(?:es?|ed|ing)|(?:specif|clarif|testif|repl)(?:y|ies|ied)"
    r"|(?:report|explain|mention|add|claim|warn|confirm|suggest|assert|insist|remark|comment"
    r"|highlight|recommend|reveal|respond)(?:s|ed|ing)?|admit(?:s|ted)?|points? out|saying"
)
"""A pattern for the verbs that introduce someone's words."""

BE = _words("is are was were am")
AUXILIARIES = BE | _words(
    "has have had do does did can cannot could may might must shall should will would"
)
DETERMINERS = _words(
    "a an the this these those its their his her your our my each every some any no all several"
    " many most both another"
)
PREPOSITIONS = _words(
    "of in on at to for from by with without within into over under about after before between"
    " during through per as than against across among until via like"
)
PRONOUNS = _words("i you we they he she it there")
ADVERBS = _words("also not never only still then now often always already just later even first")
_SUBORDINATORS = _words(
    "that which who whom whose where when if because whether how what why while although though"
    " unless"
)
_PLURALS = _words("people staff children men women police data i you we they these those both")
_PAST = _words(
    """became began bought brought built came chose drew drove fell felt flew fought found gave got
    grew held kept knew led left lost made meant met paid ran rose said sang sat saw sent shot sold
    spent spoke stood struck taught thought told took went won wrote"""
)
VERBS = _words(
    """absorb accept access accrue achieve acquire act add adjust administer affect agree aid aim
    allow alter analyse analyze appear apply approve argue arrive ask assist attach attend attract
    avoid bake base become begin believe belong bind block boil boost break bring brush build burn
    buy call cancel carry cause change charge check choose claim clean click close collect combine
    come command compare complete confirm connect consider consist consult contact contain continue
    contribute convert cook cool cost count cover create cross cure cut damage decide decline
    decrease define delay delete deliver deny depend describe design destroy detect determine
    develop die differ discuss display divide download drain draw drink drive drop earn eat
    eliminate emit employ enable encourage encrypt end enforce enhance enjoy ensure enter entitle
    establish exceed exclude exhibit exist expand expect expire explain export extend face fail fall
    feature feel fill find finish fit fly focus fold follow forbid form generate get give go grant
    grow guarantee handle happen heat help hire hold host identify import improve include increase
    indicate inhibit insert install involve issue join keep kill know lack lapse last launch lead
    learn leave let lie lift limit link list live load lock log look lose lower maintain make manage
    mean measure meet mention miss mix monitor move need note obtain occur offer open operate order
    outperform oversee owe own pass pay peel perform permit place play pour prefer preheat prepare
    prescribe present preserve press prevent print process produce prohibit promote protect provide
    publish pull push put qualify raise range rank reach read receive recommend record reduce refer
    refund regulate reject release relieve rely remain remember remove renew repeat replace report
    represent require reset resolve restore restrict result retain return review rinse rise rub run
    save say search secure see seem select sell send serve set share ship show sign simmer sit slow
    soothe speak spend spread sprinkle stand start state stay stir stop store strengthen submit
    suffer suggest suit supply support surround take talk tap teach tell tend test think thrive
    total track transfer transmit travel treat trigger try turn update upload use vary verify visit
    wait waive walk want warn wash watch wear weigh whisk win wipe withdraw work wrap write yield"""
)
_NEVER_NOUNS = _words("include require vary receive expire apply contain provide remain occur")
_TOKEN = re.compile(r"[^\s,;:()]+(?:[,:]\d+)*|[,;:()]")
_CONTRACTION = re.compile(r"\w+n['’]t|(?:it|he|she|that|there|here)['’]s|\w+['’](?:re|ll|ve|m)")
NEGATION = re.compile(r"\b(?:not|no|never|cannot|neither|none)\b|n['’]t\b", re.IGNORECASE)
_FOREIGN = re.compile(
    r"[\u0370-\u03ff]{3}|[\u0400-\u1fff\u3040-\ud7af¿]"
    r"|\b(?:[Dd]ie|[Dd]er|[Dd]as|und|ist|[Ww]ie|[Ll]es|le|la|est|et|los|del|[Ee]l|une|una)\b"
)
_LONGEST_OPENING = 600


@dataclass(frozen=True)
class Clause:
    """A clause cut at its first finite verb. The four parts join to give it back."""

    opening: str
    """What comes before the subject: "In 2018, "."""
    subject: str
    verb: str
    """With its auxiliaries and adverbs: "was not launched"."""
    rest: str


@functools.lru_cache(maxsize=64)
def parse(text: str) -> Clause | None:
    """Find the subject and verb of a clause, or None for a fragment."""
    tokens = list(_TOKEN.finditer(text, 0, _LONGEST_OPENING))
    words = [token[0].strip('.!?"“”') for token in tokens]
    start, depth, in_relative = 0, 0, False
    for i, word in enumerate(words):
        depth += (word == "(") - (word == ")")
        if depth > 0 or i == start:
            continue
        if word == "," and (words[start].lower() in PREPOSITIONS | _SUBORDINATORS):
            start, in_relative = i + 1, False
        elif word in _SUBORDINATORS:
            in_relative = True
        elif _is_finite(words, i):
            if in_relative or words[start].lower() in _SUBORDINATORS:
                in_relative = False
                continue
            first = i - (i - 1 > start and _is_adverb(words[i - 1]))
            begin, middle = tokens[start].start(), tokens[first].start()
            end = tokens[_verb_end(words, i)].end()
            return Clause(text[:begin], text[begin:middle], text[middle:end], text[end:])
    if words and _CONTRACTION.fullmatch(words[0].lower()) and not is_title(text[:100]):
        return Clause("", "", tokens[0][0], text[tokens[0].end() :])
    return None


def is_clause(text: str) -> bool:
    return not is_predicate(text) and parse(text) is not None


def is_predicate(text: str) -> bool:
    """Whether the text starts at a finite verb: "carries a warranty"."""
    words = [word.strip(".,") for word in text[:100].lower().split()[:4]]
    if words and _is_adverb(words[0]):
        words.pop(0)
    if not words:
        return False
    word, following = words[0], (words[1:] or [""])[0]
    if word in ("do", "don't", "don’t"):
        return False
    if word in AUXILIARIES or word.endswith(("n't", "n’t")):
        return not following[:1].isdigit() or word != "may"
    inflected = _is_inflected(word)
    takes_object = following in DETERMINERS or following[:1].isdigit() or following[:1] in "$€£"
    if following and takes_object and word not in PREPOSITIONS:
        return inflected or word.endswith("ed")
    if word.endswith("ed") and following in PREPOSITIONS:
        return parse(text) is None
    is_surely_verb = word == "helps" or _base(word) in _NEVER_NOUNS
    return inflected and following not in ("", "of") and (is_surely_verb or not parse(text))


def is_instruction(text: str) -> bool:
    """Whether the text starts at a bare verb: "Preheat the oven"."""
    first, second, *_ = [*text[:100].lower().split(), "", ""]
    if first in ("do", "don't", "don’t", "never", "always", "please"):
        return True
    if first in PREPOSITIONS | AUXILIARIES or first.endswith(("ing", "s", "ed", ",")):
        return first in VERBS
    return (first in VERBS and second not in ("", "of")) or second in ("the", "your", "a", "an")


def is_plural(subject: str) -> bool:
    words = subject.lower().split()
    head = next((a for a, b in pairwise(words) if b in PREPOSITIONS), words[-1])
    return "and" in words or _is_plural_word(head)


def is_english(text: str) -> bool:
    """A rough test of whether the rest of this module applies."""
    return not _FOREIGN.search(text) or " the " in text


def is_title(text: str) -> bool:
    """Whether every word that carries content has a capital, as in a name or a title."""
    words = [word for word in text.split() if word[0].isalpha() and word not in FUNCTION_WORDS]
    return bool(words) and not text.isupper() and all(word[0].isupper() for word in words)


def capitalised(text: str) -> str:
    """With a capital first letter, unless the word has its own: "mRNA"."""
    word = text[:30].partition(" ")[0]
    return text[:1].upper() + text[1:] if word.islower() else text


def uncapitalised(text: str) -> str:
    """Ready to go in mid-sentence, when the first word is plainly no name."""
    word = text[:30].partition(" ")[0].lower()
    is_common = word in DETERMINERS or word in AUXILIARIES or word in PREPOSITIONS
    is_common = is_common or word in PRONOUNS - {"i"} or _base(word) in VERBS
    return text[:1].lower() + text[1:] if is_common and not text[1:2].isupper() else text


def _is_finite(words: list[str], i: int) -> bool:
    word, previous = words[i], words[i - 1].lower()
    following = words[i + 1] if i + 1 < len(words) else ""
    if not word.islower() or previous in ("to", "a", "an", "the"):
        return False
    if word in AUXILIARIES or _CONTRACTION.fullmatch(word):
        return True
    if _is_adverb(previous) and i > 1:
        previous = words[i - 2].lower()
    modifies = previous in DETERMINERS - {"this", "these", "both"} or previous in PREPOSITIONS
    if modifies or previous in ("and", "or") or previous.endswith(("'s", "’s")):
        return False
    if following in AUXILIARIES or (following == "of" and _base(word) != "consist"):
        return False
    takes_object = following in DETERMINERS or following[:1].isdigit()
    if word in _PAST or (word.endswith("ed") and not word.endswith("eed") and "-" not in word):
        later_verb = any(later in AUXILIARIES for later in words[i + 1 : i + 5])
        is_passive = following == "by" and word not in ("won", "lost", "rose", "fell", "grew")
        later_verb = later_verb and not re.fullmatch(REPORTS, word)
        if previous == "," and words[:i].count(",") == 1:
            return False  # "Acme, founded in 1990"
        reduced = is_passive or later_verb
        return not reduced or takes_object or following == "that" or _is_number(words, i + 2)
    if previous == "," or previous[:1].isdigit():
        return takes_object and _base(word) in VERBS
    if _is_plural_word(word):
        is_verb = _is_inflected(word) or (takes_object and word not in PREPOSITIONS)
        return is_verb and following not in _NEVER_NOUNS
    return word in VERBS and _is_plural_word(previous)


def _verb_end(words: list[str], i: int) -> int:
    """The last word of the verb group that starts at `i`."""
    while i + 1 < len(words):
        word, following = words[i], words[i + 1]
        helps = word in AUXILIARIES or word in ("be", "been") or word.endswith(("n't", "n’t"))
        is_verb = following in VERBS or following in _PAST or following in ("be", "been", "have")
        if not (helps or _is_adverb(word)) or not (
            is_verb or _is_adverb(following) or following.endswith(("ed", "wn", "en"))
        ):
            break
        i += 1
    return i


def _is_inflected(word: str) -> bool:
    is_listed = word.endswith(("s", "ed")) and _base(word) in VERBS
    return is_listed or word in _PAST or word.endswith(("izes", "ifies", "ulates", "erates"))


def _is_number(words: list[str], i: int) -> bool:
    return i < len(words) and words[i][:1].isdigit()


def _is_adverb(word: str) -> bool:
    return word in ADVERBS or (
        word.endswith(("ally", "ely", "tly", "sly", "rly")) and word != "rely"
    )


def _is_plural_word(word: str) -> bool:
    return word in _PLURALS or (word.endswith("s") and not word.endswith(("ss", "us", "is", "'s")))


@functools.lru_cache(maxsize=10_000)
def _base(word: str) -> str:
    """The listed verb that a word is a form of, or else the word."""
    stem = re.sub(r"(?:ing|ed|es|s)$", "", word)
    forms = (word, stem, stem + "e", stem[:-1], stem[:-1] + "y") if stem != word else ()
    return next((form for form in forms if form in VERBS), word)
