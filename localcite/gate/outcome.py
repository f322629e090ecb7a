"""What the gate returns."""

from typing import Self

from localcite.report import Decision, Report
from localcite.store import Store
from localcite.store.queue import State
from localcite.store.records import Contents, Entry, Record, Repair, Review


class Standing(Record):
    """Where an answer stands. This much is known even when its text is not kept."""

    id: str
    """The trace id."""
    entry: str
    """The id of its entry in the audit log, which is also its id in the review queue."""
    decision: Decision
    """The gate's own decision, which neither a review nor shadow mode changes."""
    released: bool
    """Whether there is something to show: a pass, a fallback, or what a person approved."""
    shadow: bool
    review_state: State | None
    """Null when it was not queued."""
    review: Review | None

    @property
    def passed(self) -> bool:
        return self.decision is Decision.PASS

    @classmethod
    def of(cls, store: Store, entry: Entry) -> "Standing":
        item = store.queue.item(entry) if entry.queued else None
        return Standing(
            id=entry.trace_id or "",
            entry=entry.id,
            decision=Decision(str(entry.decision)),
            released=item is None or item.state is State.APPROVED,
            shadow=entry.facts.get("shadow", False),
            review_state=item.state if item else None,
            review=item.review if item else None,
        )


class Outcome(Standing):
    answer: str | None
    """The text to show, or null while it is held back."""
    report: Report
    """After a repair, the report on the answer that it ended with, before any fallback marks."""
    repair: Repair | None

    @classmethod
    def completing(cls, standing: Standing, contents: Contents) -> Self:
        answer = contents.answer
        if standing.shadow and contents.repair and not standing.passed:
            answer = contents.repair.original_answer
        return cls(
            **dict(standing),
            answer=answer if standing.released else None,
            report=contents.report,
            repair=contents.repair,
        )
