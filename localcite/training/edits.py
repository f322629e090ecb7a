"""Small edits that turn a backed claim into one with a known fault, or leave it backed.

Each takes a premise and a claim that it backs, and gives a new pair, or None if it does not apply.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from random import Random

from localcite.judges.protocol import Relation
from localcite.text import FUNCTION_WORDS, terms


@dataclass(frozen=True)
class Seed:
    premise: str
    claim: str
    stranger: str
    """A sentence on a like topic that the premise does not back."""


Pair = tuple[str, str]
Edit = Callable[[Seed, Random], Pair | None]

_NUMBER = re.compile(r"(?<![\w.,:-])\d{1,4}(?![\w:-]|[.,]\d)")
_NAME = re.compile(r"\b[A-Z][a-z]{2,}(?: [A-Z][a-z]{2,})*")
_AUXILIARY = re.compile(r"\b(is|are|was|were|will|should|must|could|would|can)( not)?\b(?!['’])")
_HEDGE = re.compile(r"\b(is|are|was|were|will|has|have)\b(?! not|['’])")
_PHRASE = re.compile(
    r"\b(?:and|with|including|because|after|despite|for|in|by) [^,.;:()]{12,60}(?=[,.;])"
)


def _both_ways(pairs: str) -> dict[str, str]:
    table = _one_way(pairs)
    return table | {new: old for old, new in table.items()}


def _one_way(pairs: str) -> dict[str, str]:
    return dict(pair.strip().split("/") for pair in pairs.split(","))


_OPPOSITES = _both_ways(
    """increased/decreased, increase/decrease, increases/decreases, rose/fell, higher/lower,
    before/after, more/less, most/least, first/last, won/lost, positive/negative, opened/closed,
    with/without, largest/smallest, better/worse, best/worst, above/below, accepted/rejected,
    approved/refused, passed/failed, safe/unsafe, likely/unlikely, legal/illegal, able/unable,
    always/never, include/exclude, includes/excludes, allowed/forbidden, began/ended, high/low,
    minimum/maximum, bought/sold, profit/loss, north/south, east/west, early/late, reduce/raise,
    effective/ineffective, required/optional, million/billion, days/weeks, months/years,
    hours/minutes, daily/weekly, confirmed/denied, strong/weak, public/private, gained/lost"""
)
_STRONGER = _one_way(
    """may/must, might/will, could/will, some/all, many/all, most/all, several/all,
    often/always, usually/always, sometimes/always, generally/always, typically/always,
    suggests/proves, suggest/prove, likely/certain, possible/certain, associated with/caused by,
    linked to/caused by, reduce/eliminate, reduces/eliminates, reduced/eliminated, rarely/never,
    up to/at least, nearly/more than, recommended/required, possibly/certainly, alleged/proven"""
)
_SYNONYMS = _both_ways(
    """receive/get, received/got, began/started, show/demonstrate, showed/demonstrated,
    said/stated, buy/purchase, bought/purchased, big/large,
    increased/rose, decreased/fell, may/might, each/every, often/frequently,
    staff/employees, doctor/physician, before/prior to, many/numerous, main/primary,
    company/firm, people/individuals, use/employ, need/require, provides/offers, ends/finishes"""
)
_HEDGED = {
    "is": "may be", "are": "may be", "was": "was allegedly", "were": "might have been",
    "will": "might", "has": "may have", "have": "may have",
}  # fmt: skip
_DENIALS = (
    "It is not true that {}.", "It is a myth that {}.", "Myths. {}.", "Misconceptions: {}.",
    "False claims. {}.", "Myth: {}.", "The board denied that {}.", "{}. This is false.",
    "Experts dismissed the rumour that {}.", "There is no evidence that {}.", "Popular myths. {}.",
    "The claim that {} has been disproved.", "Things people get wrong. {}.", "Debunked: {}.",
    "Some believe that {}, but they are mistaken.", "The court rejected the argument that {}.",
    "Correction: we wrongly reported that {}.", "Fiction. {}.",
)  # fmt: skip
_AFFIRMATIONS = (
    "It is true that {}.", "Facts. {}.", "Key points: {}.", "Common questions. {}.", "Fact: {}.",
    "The board confirmed that {}.", "{}. This is well known.", "The court held that {}.",
    "Experts found that {}.", "Summary. {}.", "The report says {}.", "Things to know. {}.",
)  # fmt: skip


def _replace_word(table: Mapping[str, str], must_be_in_premise: bool = True) -> Edit:
    pattern = re.compile(rf"(?<!-)\b(?:{'|'.join(table)})\b(?!-| not|['’])")

    def edit(seed: Seed, random: Random) -> Pair | None:
        stated = set(pattern.findall(seed.premise))
        found = [
            match
            for match in pattern.finditer(seed.claim)
            if not must_be_in_premise or (match[0] in stated and table[match[0]] not in stated)
        ]
        if not found:
            return None
        match = random.choice(found)
        return seed.premise, _spliced(match, table[match[0]])

    return edit


def _spliced(match: re.Match[str], new: str) -> str:
    return match.string[: match.start()] + new + match.string[match.end() :]


def _shared(pattern: re.Pattern[str], seed: Seed) -> list[re.Match[str]]:
    """The numbers or names of the claim that the premise states too."""
    stated = _found(pattern, seed.premise)
    return [match for match in pattern.finditer(seed.claim) if match[0] in stated]


def _found(pattern: re.Pattern[str], text: str) -> list[str]:
    if pattern is _NUMBER:
        return pattern.findall(text)
    # A capital that only opens a sentence does not make a name.
    inside = [m[0] for m in pattern.finditer(text) if text[max(m.start() - 2, 0)].islower()]
    return [name for name in inside if name.split()[0].lower() not in FUNCTION_WORDS]


def _substitute(pattern: re.Pattern[str]) -> Edit:
    def edit(seed: Seed, random: Random) -> Pair | None:
        others = _found(pattern, f"{seed.premise} {seed.stranger}")
        others = [other for other in others if not any(w in seed.claim for w in other.split())]
        if pattern is _NUMBER:
            others.append(str(random.randint(2, 99)))
        shared = _shared(pattern, seed)
        if not (shared and others):
            return None
        match, other = random.choice(shared), random.choice(others)
        return None if other == match[0] else (seed.premise, _spliced(match, other))

    return edit


def _exchange(pattern: re.Pattern[str]) -> Edit:
    def edit(seed: Seed, random: Random) -> Pair | None:
        shared = _shared(pattern, seed)
        if len(shared) < 2:
            return None
        one, two = sorted(random.sample(shared, 2), key=re.Match.start)
        between = seed.claim[one.end() : two.start()]
        if one[0] == two[0] or len(terms(between)) < 1 or re.search(r"^,|(and|or|,) $", between):
            return None  # Items of one list mean the same in either order.
        head, tail = seed.claim[: one.start()], seed.claim[two.end() :]
        return seed.premise, head + two[0] + between + one[0] + tail

    return edit


def _negate(seed: Seed, random: Random) -> Pair | None:
    match = _AUXILIARY.search(seed.claim)
    if not match:
        return None
    return seed.premise, _spliced(match, match[1] if match[2] else f"{match[1]} not")


def _hedge_the_source(seed: Seed, random: Random) -> Pair | None:
    match = _HEDGE.search(seed.claim)
    if not match or seed.claim not in seed.premise:
        return None
    return seed.premise.replace(seed.claim, _spliced(match, _HEDGED[match[0]])), seed.claim


def _add_detail(seed: Seed, random: Random) -> Pair | None:
    known = set(terms(seed.premise))
    phrases = [p for p in _PHRASE.findall(seed.stranger) if len(set(terms(p)) - known) >= 2]
    if not phrases:
        return None
    return seed.premise, f"{seed.claim.rstrip('.')} {random.choice(phrases)}."


def _drop_detail(seed: Seed, random: Random) -> Pair | None:
    tail = re.search(r"(?<=.{30})(?:, (?:which|including|but|while)| because) .*", seed.claim)
    return (seed.premise, _spliced(tail, ".")) if tail else None


def _change_subject(seed: Seed, random: Random) -> Pair | None:
    wanted = set(terms(seed.stranger))
    is_new = len(wanted - set(terms(seed.premise))) > 0.6 * len(wanted)
    return (seed.premise, seed.stranger) if is_new else None


def _frame(frames: tuple[str, ...]) -> Edit:
    def edit(seed: Seed, random: Random) -> Pair | None:
        if seed.claim not in seed.premise:
            return None
        frame, words = random.choice(frames), seed.claim.rstrip(".")
        if frame.partition("{}")[0][-2:-1].isalpha() and words.split()[0].lower() in FUNCTION_WORDS:
            words = words[0].lower() + words[1:]
        return seed.premise.replace(seed.claim, frame.format(words)), seed.claim

    return edit


EDITS: tuple[tuple[Edit, Relation, int], ...] = (
    (lambda seed, _: (seed.premise, seed.claim), Relation.SUPPORTED, 8),
    (_replace_word(_SYNONYMS, must_be_in_premise=False), Relation.SUPPORTED, 5),
    (_drop_detail, Relation.SUPPORTED, 3),
    (_frame(_AFFIRMATIONS), Relation.SUPPORTED, 2),
    (_add_detail, Relation.PARTIAL, 4),
    (_change_subject, Relation.ABSENT, 2),
    (_replace_word(_STRONGER), Relation.DISTORTED, 3),
    (_hedge_the_source, Relation.DISTORTED, 1),
    (_replace_word(_OPPOSITES), Relation.CONTRADICTED, 2),
    (_negate, Relation.CONTRADICTED, 1),
    (_substitute(_NUMBER), Relation.CONTRADICTED, 1),
    (_substitute(_NAME), Relation.CONTRADICTED, 2),
    (_exchange(_NUMBER), Relation.CONTRADICTED, 1),
    (_exchange(_NAME), Relation.CONTRADICTED, 2),
    (_frame(_DENIALS), Relation.CONTRADICTED, 2),
)
"""Each edit, the relation that it leaves, and its share of the generated examples."""
