"""Lead-ins and headings, and what they add to the items under them."""

import re
from dataclasses import dataclass, field

from localcite.claims.framing import SOURCE, unframed
from localcite.claims.grammar import (
    AUXILIARIES,
    PREPOSITIONS,
    REPORTS,
    is_clause,
    is_instruction,
    is_predicate,
    parse,
    uncapitalised,
)
from localcite.claims.ids import SourceIds
from localcite.claims.statements import SAYS_NOTHING, narrows, qualifies

_PRESENTS = re.compile(
    rf"(?:(?:here|below|the following)(?:['’]s| is| are)|{SOURCE} (?:also )?(?:lists?|gives?"
    rf"|provides?|offers?|outlines?|discuss(?:es)?|{REPORTS})|I (?:found|can \w+))\b ?"
    r"(?:(?:some(?: of)?|a few|several|the following|the|an?) )*",
    re.IGNORECASE,
)
_POINTS_AHEAD = re.compile(r"\b(?:following|follows?|below|these|here)\b", re.IGNORECASE)
_ANNOUNCES = re.compile(
    r"\b(?:several|some|various|many|few|multiple|number of|different|two|three|four|five|six"
    r"|seven|ways|steps|reasons|options|methods|examples|tips)\b",
    re.IGNORECASE,
)
_LISTS = re.compile(r"\b(?:is|are|was|were|includ(?:es?|ing)|such as|like)$")
_OPEN_END = re.compile(rf"\b(?:{REPORTS}|that|if|when|unless|because|not|be|and|either|you)$")
_SETS_SCOPE = re.compile(
    r"(?:if|when|unless|for|in|during|under|after|before|at|on) ", re.IGNORECASE
)
_GIVES_GROUNDS = re.compile(
    r"^(?:because|since|as(?! long| soon)|(?:al)?though|(?:given|now) that) ", re.IGNORECASE
)
_SUPPOSES = re.compile(r"(?:to|as|once|provided|suppose|should|with|\w+ing) ", re.IGNORECASE)
_LONGEST = 300


def is_premise(head: str, tail: str) -> bool:
    """Whether a lead-in asserts something before it points ahead: "As it is shut, note these"."""
    head = _GIVES_GROUNDS.sub("", unframed(f"{head} ").strip(",;— "))
    supposes = _SETS_SCOPE.match(head) or _SUPPOSES.match(head)
    points = _POINTS_AHEAD.search(tail) or _PRESENTS.match(tail)
    return bool(points) and not supposes and Lead(head).asserts


@dataclass(eq=False)
class Lead:
    """The words that introduce a list, a quotation or a section."""

    text: str
    ids: tuple[str, ...] = ()
    binds: bool = False
    """It is checked only through its items, so even those that are whole sentences take it."""
    is_heading: bool = False
    outer: "Lead | None" = field(default=None, repr=False)
    used: bool = False

    def __post_init__(self) -> None:
        self.text = self.text.rstrip(":： ")[-_LONGEST:]

    @property
    def asserts(self) -> bool:
        """Whether it is a whole sentence that does more than point to its items."""
        text = self.text
        if _PRESENTS.match(text) or _POINTS_AHEAD.search(text) or self._is_open:
            return False
        clause = parse(text) if is_clause(text) else None
        return bool(clause and clause.rest.strip())

    @property
    def matters(self) -> bool:
        """Whether even an item that is a whole sentence would say something else without it."""
        return self.binds or qualifies(self.text)

    @property
    def announces(self) -> bool:
        return bool(_ANNOUNCES.search(self.text))

    @property
    def _is_open(self) -> bool:
        last = self.text.rpartition(" ")[2]
        ends = _LISTS.search(self.text) or _OPEN_END.search(self.text)
        return bool(ends) or last in PREPOSITIONS or last in AUXILIARIES

    def use(self) -> None:
        """Note that a claim carries this lead-in, and so those around it."""
        lead: Lead | None = self
        while lead and not lead.used:
            lead.used, lead = True, lead.outer

    def introduce(self, item: str, sources: SourceIds) -> str:
        """The item with as much of the lead-in as it needs."""
        presents = _PRESENTS.match(self.text)
        topic = self.text[presents.end() :] if presents else self.text
        topic = re.sub(r",? (?:can be \w+ )?as follows$|(?<= for) the following$", "", topic)
        matters = self.matters
        if not topic or (SAYS_NOTHING.fullmatch(topic) and not matters):
            return item
        runs_on = self._is_open and not presents
        is_label = not (runs_on or presents) and len(topic.split()) <= 4 and not parse(topic)
        if is_predicate(item):
            runs_on = topic.endswith((" that", " it")) or (is_label and sources.mention(topic))
        elif is_clause(item) or is_instruction(item):
            runs_on = runs_on and not _LISTS.search(topic)
            scopes = _SETS_SCOPE.match(topic) and not _POINTS_AHEAD.search(topic)
            names = is_label and not self.is_heading and narrows(topic, item, sources)
            if not (runs_on or scopes or names or matters):
                return item
        if runs_on and not re.search(rf"\b(?:{REPORTS})$", topic):
            return f"{topic} {uncapitalised(item)}"
        return f"{topic}: {item}"
