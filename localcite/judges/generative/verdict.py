"""The one prompt and schema of the judge, and how a reply becomes a judgement."""

import hashlib
import itertools
import json
import re
from collections.abc import Sequence
from typing import Annotated, Literal, get_args

from pydantic import BaseModel, Field

from localcite.errors import ModelError
from localcite.evidence import Evidence
from localcite.judges.generative.model import Token
from localcite.judges.generative.prompts import neutralise, render_prompt
from localcite.judges.protocol import Inquiry, Judgement, Relation, Unjudged
from localcite.shipped import PROMPTS

REPLY_TOKENS = 192
_TEMPLATE = "judge.jinja"
_EXPLANATION_CHARACTERS = 160
_LEANED_ON_CHARACTERS = 1_000

# Each starts with a different letter, so a label's first token settles it.
Label = Literal["supported", "partial", "distorted", "absent", "contradicted", "unclear"]
_LABEL_START = re.compile(r'"verdict"\s*:\s*"')


class Verdict(BaseModel):
    # A pattern bounds the numbers, since Outlines ignores `maximum`.
    evidence: list[Annotated[str, Field(pattern=r"^S[0-9]{1,5}$")]] = Field(
        min_length=1, max_length=3
    )
    verdict: Label
    explanation: str = Field(max_length=_EXPLANATION_CHARACTERS)


def prompt_hash() -> str:
    """The SHA-256 of the judge's prompt and schema."""
    schema = json.dumps(Verdict.model_json_schema()).encode()
    return hashlib.sha256((PROMPTS / _TEMPLATE).read_bytes() + schema).hexdigest()


def judge_prompt(inquiry: Inquiry, evidence: Evidence) -> str:
    """Instructions, sources, claim: what claims share comes first, for a prefix cache."""
    numbered = enumerate(evidence.passages, start=1)
    by_source = itertools.groupby(numbered, key=lambda pair: pair[1].source_id)
    return render_prompt(
        _TEMPLATE,
        sources=[[(n, passage.reading) for n, passage in group] for _, group in by_source],
        whole=evidence.whole,
        question=inquiry.question[:_LEANED_ON_CHARACTERS],
        context=inquiry.context[-_LEANED_ON_CHARACTERS:],
        claim=inquiry.statement,
    )


def to_judgement(
    reply: Verdict, tokens: Sequence[Token], evidence: Evidence, decided_by: str
) -> Judgement | Unjudged:
    def ambiguous(reason: str) -> Unjudged:
        return Unjudged(reason, decided_by, failed=False)

    explanation = _tidy(reply.explanation)
    if reply.verdict == "unclear":
        return ambiguous(f"the judge found it ambiguous: {explanation}".removesuffix(": "))
    relation = Relation(reply.verdict)
    odds = label_probabilities(tokens)
    if (relation is Relation.SUPPORTED) != (odds["supported"] >= 0.5):
        return ambiguous("the judge was torn between verdicts")
    numbers = dict.fromkeys(int(label[1:]) for label in reply.evidence)
    cited = [evidence.passages[n - 1] for n in numbers if 1 <= n <= len(evidence.passages)]
    if not cited and relation is not Relation.ABSENT:
        return ambiguous("the judge pointed to no sentence of the source")
    return Judgement(
        relation=relation,
        support=odds["supported"],
        contradiction=odds["contradicted"],
        evidence=tuple(cited),
        read_whole=evidence.whole,
        decided_by=decided_by,
        explanation=explanation,
    )


def label_probabilities(tokens: Sequence[Token]) -> dict[str, float]:
    """Read each label's probability at the token where the verdict begins.

    Servers report probabilities before or after the grammar's mask; renormalising over the
    labels makes them agree.
    """
    token, lead = _first_label_token(tokens)
    rivals = [rival for rival in token.top_logprobs if rival.token != token.token]
    seen = [token, *rivals]
    # A label that is not listed can be as likely as the last that is.
    floor = min(entry.probability for entry in seen)
    masses = {}
    for label in get_args(Label):
        spelling = f'{lead}{label}"'
        starts = [
            entry
            for entry in seen
            if len(entry.token) > len(lead) and spelling.startswith(entry.token[: len(spelling)])
        ]
        masses[label] = sum(entry.probability for entry in starts) or floor
    total = sum(masses.values())
    if not (rivals and total > 0):
        raise _no_probabilities()
    return {label: mass / total for label, mass in masses.items()}


def _first_label_token(tokens: Sequence[Token]) -> tuple[Token, str]:
    """The token that holds the label's first letter, and what it holds before that."""
    starts = [key.end() for key in _LABEL_START.finditer("".join(t.token for t in tokens))]
    if starts:
        offset = starts[-1]
        for token in tokens:
            if offset < len(token.token):
                return token, token.token[:offset]
            offset -= len(token.token)
    raise _no_probabilities()


def _no_probabilities() -> ModelError:
    return ModelError("the judge's server gave no usable log-probabilities; upgrade it")


def _tidy(explanation: str) -> str:
    text = neutralise(explanation)
    # The grammar stops an explanation at its limit, even in mid-word.
    return f"{text.rsplit(' ', 1)[0]}…" if len(explanation) == _EXPLANATION_CHARACTERS else text
