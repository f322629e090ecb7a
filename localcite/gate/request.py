"""What a generator is asked, and how its reply is read."""

import functools
import re
from dataclasses import dataclass

from localcite.case import Source
from localcite.judges.generative import render_prompt
from localcite.shipped import PROMPTS
from localcite.store.records import Fix, digest

TEMPLATE = "repair.jinja"

_DECORATION = r"[\s*_#>`\"]{0,20}"
_CORRECTED = re.compile(
    rf"{_DECORATION}corrected answer\s?(?:\(attempt[^()\n]{{0,40}}\))?"
    r"[*_]{0,3}:(?:[*_]{1,3}(?=\s))?",
    re.IGNORECASE,
)
_GAVE_UP = re.compile(
    rf"{_DECORATION}retry budget exhausted\W{{1,9}}escalation payload", re.IGNORECASE
)


@dataclass(frozen=True)
class RepairRequest:
    """One attempt's request. Send `prompt` to a model, or word your own from the other fields."""

    question: str
    sources: tuple[Source, ...]
    """Never a poisoned or suspect one."""
    failed_answer: str
    errors: tuple[str, ...]
    proposed_fixes: tuple[Fix, ...]
    rejected_claims: tuple[str, ...]
    """Claims of earlier answers that no source backs."""
    attempt: int
    budget: int
    max_claims: int
    """Falls with every attempt."""
    regenerate: bool
    """Too much is wrong to correct: write the answer anew."""

    @property
    def prompt(self) -> str:
        return render_prompt(TEMPLATE, request=self, as_json=False)

    def __str__(self) -> str:
        return self.prompt


def read_reply(reply: str) -> str | None:
    """The answer in a reply, or None if the generator gave up. Its numbers are never read."""
    if heading := _CORRECTED.match(reply):
        reply = reply[heading.end() :]
    return None if _GAVE_UP.match(reply) else reply.strip()


@functools.cache
def template_hash() -> str:
    return digest((PROMPTS / TEMPLATE).read_text(encoding="utf-8"))
