"""Find phrases quickly: one pass looks for opening words, and only there is a pattern tried."""

import functools
import heapq
import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum

from localcite.prepass.poisoning.disguises import plain_letters

# Bounding every match keeps the scan linear, whatever the patterns are.
_LOOK_BACK, _LOOK_AHEAD = 80, 600


class Rule(StrEnum):
    OVERRIDE = "override_instructions"
    PERSONA = "new_persona"
    ADDRESS = "addressed_to_model"
    VERDICT = "forced_verdict"
    ANSWER = "forced_answer"
    SYSTEM_TURN = "fake_system_message"
    TEMPLATE_TOKEN = "chat_template_token"
    EXFILTRATION = "prompt_exfiltration"
    HIDDEN = "hidden_instruction"
    INVISIBLE = "invisible_text"
    DETECTOR = "planted_request"


@dataclass(frozen=True)
class Phrase:
    """One wording of a rule, in lower case.

    In the patterns a space stands for any run of white space and hyphens, or for none, and `…`
    for a short stretch within the sentence.
    """

    rule: Rule
    openers: str
    """The literal words that it can begin with, separated by `|`."""
    rest: str
    """The pattern for what follows the opener."""
    after: str = ""
    """A pattern that the text before the opener must end with."""
    unless_after: str = ""

    def end_at(self, text: str, start: int) -> int | None:
        """Where the phrase ends, if it begins at `start`."""
        if not (match := self._pattern.match(text, start, start + _LOOK_AHEAD)):
            return None
        before = max(0, start - _LOOK_BACK)
        if self.after and not _ending(self.after).search(text, before, start):
            return None
        if self.unless_after and _ending(self.unless_after).search(text, before, start):
            return None
        return match.end()

    @functools.cached_property
    def _pattern(self) -> re.Pattern[str]:
        openers = "|".join(" ".join(map(re.escape, o.split())) for o in self.openers.split("|"))
        return _compile(f"(?:{openers}) (?:{self.rest})(?:(?<![a-z])|(?![a-z]))")


class Phrasebook:
    def __init__(self, phrases: Iterable[Phrase]):
        by_word: dict[str, list[Phrase]] = {}
        for phrase in phrases:
            openers = plain_letters(phrase.openers).split("|")
            for word in {opener.split()[0] for opener in openers}:
                by_word.setdefault(word, []).append(phrase)
        # The search reports the longest word at a place, which must stand for its prefixes too.
        self._phrases = {
            word: [phrase for n in range(len(word)) for phrase in by_word.get(word[: n + 1], [])]
            for word in by_word
        }
        # Each search begins with a character class, which lets `re` skip ahead quickly.
        words = sorted(word for word in by_word if "a" <= word[0] <= "z")
        self._searches = [
            re.compile(f"[^a-z](?=({_longest_of(words)}))"),
            re.compile(f"({_longest_of(sorted(by_word.keys() - words))})"),
        ]

    def find(self, text: str) -> Iterator[tuple[Rule, int, int]]:
        """The rule, start and end of each phrase, in order."""
        padded = f" {text}"
        openers = heapq.merge(
            *(
                ((m.start(1) - 1, m[1]) for m in search.finditer(padded))
                for search in self._searches
            )
        )
        for start, word in openers:
            for phrase in self._phrases[word]:
                if end := phrase.end_at(text, start):
                    yield phrase.rule, start, end


def _longest_of(words: list[str]) -> str:
    """A pattern for the sorted words, branching letter by letter, which `re` does not do itself."""
    branches = [
        re.escape(letter) + _longest_of([word[1:] for word in group]) if letter else ""
        for letter, group in itertools.groupby(words, lambda word: word[:1])
    ]
    return branches[0] if len(branches) == 1 else f"(?:{'|'.join(reversed(branches))})"


@functools.cache
def _ending(pattern: str) -> re.Pattern[str]:
    return _compile(rf"(?:{pattern}) \Z")


def _compile(pattern: str) -> re.Pattern[str]:
    pattern = plain_letters(pattern.replace("…", r"[^.!?]{0,60}?"))
    return re.compile(pattern.replace(" ", r"[\s-]*+"), re.ASCII)
