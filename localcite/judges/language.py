"""Tells English from other languages, so that a screen never rules on what it cannot read."""

import re

from localcite.text import FUNCTION_WORDS

ENGLISH = "English"
OTHER = "a language other than English"

_COMMON_WORDS = {
    ENGLISH: " ".join(FUNCTION_WORDS - {"a", "i", "s", "t", "me", "do", "so", "an", "in", "on"})
    + " not per each all after before than over under more yes only",
    "German": "der die das und ist nicht ein eine einen einer den dem des mit von zu für auf im "
    "wird werden sind wurde sich auch bei nach oder aus hat haben kann muss beträgt kein keine",
    "Spanish": "el la los las y es un una de del que en por para con se su sus al fue son más como "
    "pero está tiene",
    "French": "le la les et est un une de des du que qui en dans pour pas sur au aux avec sont par "
    "ce cette été il elle ne l d",
    OTHER: "il di che è della gli non sono nel per una da dos não uma são em com foi het een van "
    "niet zijn voor wordt och är att inte för på av og er ikke til jest nie się na że w z ja ei "
    "ve bir bu için yang dan tidak adalah dengan și este và của là az egy nem je",
}
_VOTES = {language: frozenset(words.split()) for language, words in _COMMON_WORDS.items()}
_LETTERS = re.compile(r"[^\W\d_]+")
_NAME_PARTICLES = re.compile(
    r"\b(?:de la|de los|de|del|da|di|du|van|von|al|el) (?=[A-Z])|\bet al\b"
)
_DEVANAGARI = re.compile("[\u0900-\u097f]")
_NOT_LATIN = re.compile(r"[^\W\d_a-zA-Z\u00aa-\u024f\u1e00-\u1eff]")
_FOREIGN_SCRIPT_SHARE = 0.3


def language_of(text: str) -> str:
    """A text with no sign of another language, such as a row of figures, counts as English."""
    words = _LETTERS.findall(text)
    if len(_NOT_LATIN.findall(text)) > _FOREIGN_SCRIPT_SHARE * sum(map(len, words)):
        return "Hindi" if _DEVANAGARI.search(text) else OTHER
    # Capitalised words are mostly names, which say little, as do the particles in them.
    plain = [word.lower() for word in words[:1] if word.istitle()]
    plain += [word for word in _LETTERS.findall(_NAME_PARTICLES.sub("", text)) if word.islower()]
    votes = {language: sum(word in known for word in plain) for language, known in _VOTES.items()}
    english = votes.pop(ENGLISH)
    foreign = max(votes, key=votes.__getitem__)
    accented = 0 if english else sum(len(word) > 1 and not word.isascii() for word in plain)
    if votes[foreign] + accented <= max(english, 1):
        return ENGLISH
    return foreign if votes[foreign] else OTHER
