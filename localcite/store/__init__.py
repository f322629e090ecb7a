"""The audit log, the review queue and API keys, in SQLite or PostgreSQL."""

from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import Self

from localcite.case import Case
from localcite.report import Decision, Report
from localcite.settings import Settings
from localcite.settings.gate import StoreSettings
from localcite.store import integrity
from localcite.store.chain import Chain
from localcite.store.database import Database
from localcite.store.errors import ConflictError, NotFoundError, StoreError
from localcite.store.figures import Figures
from localcite.store.keys import ApiKeys
from localcite.store.log import AuditLog, case_hash
from localcite.store.queue import ReviewQueue, State
from localcite.store.records import GATE_KINDS, Contents, Entry, Head, Kind

__all__ = ["ConflictError", "NotFoundError", "Store", "StoreError"]


class Store:
    """Safe to share between threads. Any number of processes may open the same one."""

    def __init__(self, database: Database, settings: StoreSettings) -> None:
        self.settings = settings
        self.database = database
        self.chain = Chain(database, hashes_only=settings.hashes_only)
        self.log = AuditLog(self.chain)
        self.queue = ReviewQueue(self.chain, self.log)
        self.figures = Figures(self.chain)
        self.keys = ApiKeys(self.chain)

    @classmethod
    def open(cls, where: StoreSettings | str | Path, *, create: bool = True) -> Self:
        """Open the store that settings, a path or a URL name, bringing its format up to date."""
        settings = where if isinstance(where, StoreSettings) else Settings.load(store=str(where))
        return cls(Database(settings.store, create=create), settings)

    def close(self) -> None:
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def record(self, case: Case, report: Report) -> Entry:
        """Log an offline verification, and queue it unless it passed. No breaker is involved."""
        contents = Contents(case=case, report=report, answer=case.answer)
        queued = report.decision is not Decision.PASS
        return self.add_result(
            Kind.VERIFY, self.settings.pipeline, contents, case_hash(case), queued=queued
        )

    def record_many(self, verified: Iterable[tuple[Case, Report]]) -> list[Entry]:
        """`record`, with one write to the disk for them all."""
        verified = list(verified)  # Nobody else can write while the transaction is open.
        with self.database.writing():
            return [self.record(case, report) for case, report in verified]

    def add_result(
        self,
        kind: Kind,
        pipeline: str,
        contents: Contents,
        given_hash: str,
        *,
        queued: bool,
        actor: str | None = None,
        **facts: object,
    ) -> Entry:
        """Log what became of a case, in place of any like result that still awaits review."""
        kinds = [kind] if kind is Kind.VERIFY else list(GATE_KINDS)
        with self.database.writing():
            earlier = self.log.recent(1, pipeline=pipeline, trace_id=contents.case.id, kinds=kinds)
            waiting = (
                entry.number
                for entry in earlier
                if entry.queued
                and entry.facts["case_hash"] == given_hash
                and self.queue.item(entry).state is State.PENDING
            )
            return self.log.add(
                kind,
                pipeline,
                contents,
                queued=queued,
                settles=None if facts.get("shadow") else next(waiting, None),
                actor=actor,
                case_hash=given_hash,
                **facts,
            )

    def head(self) -> Head:
        """The newest entry's number and hash. Keep it elsewhere, to `verify` against later."""
        return self.chain.head()

    def verify(self, head: Head | None = None) -> list[str]:
        """Each edit or deletion found in the log; empty when it is intact."""
        return integrity.problems(self.chain, head)

    def prune(
        self,
        *,
        before: datetime | None = None,
        trace_id: str | None = None,
        pipeline: str | None = None,
        actor: str | None = None,
    ) -> int:
        """Erase the text of the entries that match every filter, and count them."""
        return integrity.prune(
            self.chain, before=before, trace_id=trace_id, pipeline=pipeline, actor=actor
        )
