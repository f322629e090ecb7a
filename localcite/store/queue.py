"""The review queue. It is a view of the log, so it is as hard to falsify, and is pruned with it."""

import json
from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import Any

import sqlalchemy as sa

from localcite.case import MAX_LABEL_CHARACTERS
from localcite.errors import InputError
from localcite.report import Classification, Decision, Flag
from localcite.store import schema
from localcite.store.chain import Chain, to_entry
from localcite.store.errors import ConflictError, NotFoundError
from localcite.store.log import AuditLog, matching
from localcite.store.records import Contents, Correction, Entry, Kind, Record, Review


class State(StrEnum):
    PENDING = "pending"
    APPROVED = "approved"
    REJECTED = "rejected"
    REPLACED = "replaced"
    """The same answer was checked or repaired again before anyone decided."""
    ERASED = "erased"
    """Its text was pruned before anyone decided."""


class Item(Record):
    entry: Entry
    """Its `id` names the item."""
    state: State
    review: Review | None


_ENTRY = schema.entries.c
_LATER = schema.entries.alias("later")
_QUEUE = schema.entries.outerjoin(_LATER, _LATER.c.settles == _ENTRY.number).outerjoin(
    schema.bodies, schema.bodies.c.number == _ENTRY.number
)
_STATE = sa.case(
    (_LATER.c.kind == Kind.REVIEW.value, _LATER.c.decision),
    (_LATER.c.kind.is_not(None), State.REPLACED.value),
    (_ENTRY.body_hash.is_not(None) & schema.bodies.c.number.is_(None), State.ERASED.value),
    else_=State.PENDING.value,
)
_QUEUED = _ENTRY.queued == sa.true()


class ReviewQueue:
    """Given a `pipeline`, a method sees no other pipeline's items."""

    def __init__(self, chain: Chain, log: AuditLog) -> None:
        self._chain = chain
        self._database = chain.database
        self._log = log

    def items(
        self,
        state: State | None = State.PENDING,
        *,
        finding: Classification | Flag | None = None,
        limit: int | None = 100,
        offset: int = 0,
        **filters: Any,
    ) -> list[Item]:
        """Worst first: blocked before held, then the least trusted, then the oldest."""
        query = _select(schema.entries, state, finding, filters).order_by(
            _ENTRY.decision != Decision.BLOCK.value,
            sa.func.coalesce(_ENTRY.trust, 1),
            _ENTRY.number,
        )
        with self._database.reading() as connection:
            rows = connection.execute(query.limit(limit).offset(offset)).mappings().all()
            return [self.item(to_entry(row)) for row in rows]

    def count(
        self,
        state: State | None = State.PENDING,
        *,
        finding: Classification | Flag | None = None,
        **filters: Any,
    ) -> int:
        with self._database.reading() as connection:
            return int(connection.scalar(_select(sa.func.count(), state, finding, filters)))

    def item(self, entry: Entry) -> Item:
        """Where a queued entry stands now."""
        query = sa.select(_STATE).select_from(_QUEUE).where(_ENTRY.number == entry.number)
        with self._database.reading() as connection:
            state = connection.scalar(query)
            later = self._chain.select(_ENTRY.settles == entry.number)
            decided = later and later[0].kind is Kind.REVIEW
            return Item(
                entry=entry, state=state, review=self._review(later[0]) if decided else None
            )

    def get(self, name: str, pipeline: str | None = None) -> Item:
        """The item with this id, or the only item with this trace id."""
        queued = [entry for entry in self._log.find(name, pipeline) if entry.queued]
        if not queued:
            raise NotFoundError(f"{name!r} is not in the review queue")
        if len(queued) > 1:
            ids = ", ".join(entry.id for entry in queued[-5:])
            raise ConflictError(f"several items have the trace id {name!r}; name one: {ids}")
        return self.item(queued[0])

    def view(
        self, name: str, viewer: str, pipeline: str | None = None
    ) -> tuple[Item, Contents | None]:
        """An item with its evidence, after logging who looked at it."""
        with self._database.writing():
            item = self.get(name, pipeline)
            self._append(Kind.VIEW, item.entry, viewer)
            return item, self._log.contents(item.entry)

    def views(self, item: Item) -> list[Entry]:
        """Who (`actor`) looked at the item, and when."""
        views = self._log.entries(trace_id=item.entry.trace_id, kinds=[Kind.VIEW])
        return [view for view in views if view.facts["item"] == item.entry.id]

    def decide(
        self,
        name: str,
        *,
        approve: bool,
        reviewer: str,
        reason: str,
        corrections: Sequence[Correction] = (),
        pipeline: str | None = None,
    ) -> Item:
        """Approve or reject a pending item, once."""
        for field, text in (("reviewer", reviewer), ("reason", reason)):
            if not text.strip() or len(text) > MAX_LABEL_CHARACTERS:
                raise InputError(f"{field}: give 1 to {MAX_LABEL_CHARACTERS:,} characters")
        with self._database.writing():
            item = self.get(name, pipeline)
            if item.state is not State.PENDING:
                by = f" by {item.review.reviewer} at {item.review.time}" if item.review else ""
                raise ConflictError(f"item {item.entry.id} was already {item.state}{by}")
            _check_corrections(corrections, self._log.contents(item.entry))
            why = {"reason": reason, "corrections": [each.model_dump() for each in corrections]}
            self._append(
                Kind.REVIEW,
                item.entry,
                reviewer,
                decision=(State.APPROVED if approve else State.REJECTED).value,
                settles=item.entry.number,
                body=json.dumps(why),
            )
            return self.item(item.entry)

    def decided(self, **filters: Any) -> Iterator[tuple[Review, Contents]]:
        """Each decision whose text is still kept, oldest first."""
        for entry in self._log.entries(kinds=[Kind.REVIEW], **filters):
            for decided in self._chain.select(_ENTRY.number == entry.settles):
                review, contents = self._review(entry), self._log.contents(decided)
                if contents and review.reason is not None:
                    yield review, contents

    def _append(self, kind: Kind, item: Entry, actor: str, **more: Any) -> None:
        facts = {"item": item.id, "item_hash": item.hash}
        self._chain.append(
            kind, pipeline=item.pipeline, trace_id=item.trace_id, actor=actor, facts=facts, **more
        )

    def _review(self, entry: Entry) -> Review:
        return Review(
            approved=entry.decision == State.APPROVED,
            reviewer=entry.actor or "",
            time=entry.time,
            item=entry.facts["item"],
            **self._chain.body(entry) or {"reason": None, "corrections": []},
        )


def _select(
    what: Any, state: State | None, finding: Classification | Flag | None, filters: dict[str, Any]
) -> sa.Select[Any]:
    query = sa.select(what).select_from(_QUEUE).where(_QUEUED, *matching(**filters))
    if state:
        query = query.where(_STATE.in_([str(state)]))
    if finding:
        query = query.where(_ENTRY.facts.contains(json.dumps(finding), autoescape=True))
    return query


def _check_corrections(corrections: Sequence[Correction], contents: Contents | None) -> None:
    if not corrections:
        return
    if contents is None:
        raise InputError("corrections: the item's text is not kept, so there is none to correct")
    open_to_correction = {
        (index, verdict.citation_id)
        for index, claim in enumerate(contents.report.claims)
        for verdict in claim.verdicts
    }
    for correction in corrections:
        key = correction.claim, correction.citation_id
        if key not in open_to_correction:
            raise InputError(
                f"corrections: claim {key[0]} has no citation {key[1]!r}, or it is corrected twice"
            )
        open_to_correction.remove(key)
