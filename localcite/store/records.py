"""What the store keeps. These types are its format: add fields, and never rename one."""

import hashlib
import json
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, NonNegativeInt

from localcite.case import Case, Source
from localcite.report import Decision, Report


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()


def canonical(value: object) -> str:
    """JSON that is the same for equal values, to be hashed."""
    return json.dumps(value, sort_keys=True, separators=(",", ":"), default=repr)


def timestamp(moment: datetime | None = None) -> str:
    """UTC in a fixed width, so that text order is time order."""
    moment = moment or datetime.now(UTC)
    return (
        moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC).isoformat("T", "microseconds")
    )


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True, defer_build=True)


class Kind(StrEnum):
    VERIFY = "verify"
    """Offline, by `verify` or `batch`."""
    CHECK = "check"
    ATTEMPT = "attempt"
    REPAIR = "repair"
    VIEW = "view"
    REVIEW = "review"
    BREAKER = "breaker"
    KEY = "key"
    PRUNE = "prune"


GATE_KINDS = (Kind.CHECK, Kind.REPAIR)
RESULT_KINDS = (Kind.VERIFY, *GATE_KINDS)
"""The entries that say what became of an answer."""


class Entry(Record):
    """One link of the chain. It holds no text of an answer or a source."""

    number: int
    id: str
    """The start of `hash`, so naming an entry also names its exact content."""
    time: str
    kind: Kind
    pipeline: str | None
    trace_id: str | None
    actor: str | None
    decision: str | None
    trust: float | None
    """Null for an abstention, which stays out of averages."""
    queued: bool
    settles: int | None
    """The number of the queued entry that this one decides or replaces."""
    facts: dict[str, Any]
    body_hash: str | None
    """Null when no text was kept."""
    previous: str
    hash: str


class Head(Record):
    number: NonNegativeInt
    hash: str

    def __str__(self) -> str:
        return f"{self.number}:{self.hash}"


class Fix(Record):
    """A change to one claim that needs no model."""

    kind: Literal["repoint", "add", "drop", "restore_quote"]
    claim: int
    """An index into the claims of the report that the fix was drawn from."""
    claim_text: str
    before: list[str]
    """The claim's source ids, or the quoted words."""
    after: list[str]
    description: str


class Attempt(Record):
    number: int
    """How many times the generator had been asked by then."""
    by: Literal["generator", "fixes"]
    answer: str
    """Empty when the generator gave none."""
    decision: Decision | None
    """Null when there was nothing to verify."""
    errors: list[str]
    changes: list[Fix] = []


class EscalationReason(StrEnum):
    BUDGET_EXHAUSTED = "retry_budget_exhausted"
    GENERATOR_GAVE_UP = "generator_gave_up"
    NO_GENERATOR = "no_generator"
    NO_ANSWER = "sources_cannot_answer"
    POISONING = "poisoning"
    UNCERTAIN = "verification_uncertain"
    SIGN_OFF = "needs_sign_off"
    BREAKER_OPEN = "breaker_open"


class Escalation(Record):
    escalation_reason: EscalationReason
    original_query: str
    last_failed_answer: str
    persistent_validator_error: str
    recommended_fallback_action: str
    sources: list[Source]
    attempts: list[Attempt]


class RepairStatus(StrEnum):
    NOT_NEEDED = "not_needed"
    REPAIRED = "repaired"
    FALLBACK = "fallback"
    NO_ANSWER = "no_answer"
    ESCALATED = "escalated"


class Repair(Record):
    status: RepairStatus
    original_answer: str
    attempts: list[Attempt]
    changes: list[Fix]
    """The fixes that were applied to the resulting answer."""
    proposed_fixes: list[Fix]
    escalation: Escalation | None


class Contents(Record):
    """The text behind an entry."""

    case: Case
    report: Report
    """The report on `case`."""
    answer: str
    """What is released, now or on approval: the case's answer, or a repair's fallback."""
    repair: Repair | None = None


class Label(StrEnum):
    """A person's verdict on one claim against one source."""

    SUPPORTED = "supported"
    PARTIAL = "partial"
    DISTORTED = "distorted"
    UNSUPPORTED = "unsupported"
    CONTRADICTED = "contradicted"
    NOT_SUPPORTED = "not_supported"


class Correction(Record):
    claim: NonNegativeInt
    """An index into the report's claims."""
    citation_id: str
    label: Label


class Review(Record):
    approved: bool
    reviewer: str
    time: str
    reason: str | None
    """Null when text is not kept."""
    corrections: list[Correction]
    item: str
    """The id of the entry that was decided."""
