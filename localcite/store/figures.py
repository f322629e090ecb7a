"""Totals over the log, for a dashboard. Each answer counts once, whatever its repair attempts."""

from datetime import datetime
from typing import Literal

import sqlalchemy as sa

from localcite.report import Decision
from localcite.store import schema
from localcite.store.chain import Chain
from localcite.store.log import matching
from localcite.store.records import RESULT_KINDS, Record

_ENTRY = schema.entries.c


class Period(Record):
    start: str
    """In UTC, such as `2026-03-01` or `2026-03-01T14`."""
    decisions: dict[Decision, int]
    mean_trust: float | None
    """Null when every answer abstained."""


class FailingSource(Record):
    hash: str
    """Of its text, which is what identifies a source across answers."""
    name: str | None
    """Its latest title, URL or id. Null when that text is not kept."""
    citations: int
    failures: int


class Figures:
    def __init__(self, chain: Chain) -> None:
        self._chain = chain

    def timeline(
        self,
        pipeline: str | None = None,
        since: datetime | None = None,
        by: Literal["day", "hour"] = "day",
    ) -> list[Period]:
        """Decisions and trust in each period that has any, oldest first."""
        start = sa.func.substr(_ENTRY.time, 1, 10 if by == "day" else 13).label("start")
        counts = [sa.func.count().filter(_ENTRY.decision == each.value) for each in Decision]
        query = (
            sa.select(start, sa.func.avg(_ENTRY.trust), *counts)
            .where(*matching(pipeline=pipeline, since=since, kinds=RESULT_KINDS))
            .group_by("start")
            .order_by("start")
        )
        with self._chain.database.reading() as connection:
            return [
                Period(start=at, mean_trust=trust, decisions=dict(zip(Decision, each, strict=True)))
                for at, trust, *each in connection.execute(query)
            ]

    def failing_sources(
        self, pipeline: str | None = None, since: datetime | None = None, limit: int = 10
    ) -> list[FailingSource]:
        """The sources with the most citations that were not accurate."""
        use = schema.source_uses.c
        failures = sa.func.sum(use.failures)
        query = (
            sa.select(use.hash, sa.func.sum(use.citations), failures, sa.func.max(use.number))
            .join(schema.entries, _ENTRY.number == use.number)
            .where(*matching(pipeline=pipeline, since=since, kinds=RESULT_KINDS))
            .group_by(use.hash)
            .having(failures > 0)
            .order_by(failures.desc(), use.hash)
            .limit(limit)
        )
        with self._chain.database.reading() as connection:
            return [
                FailingSource(
                    hash=key, name=self._name(key, last), citations=cited, failures=failed
                )
                for key, cited, failed, last in connection.execute(query).all()
            ]

    def _name(self, source_hash: str, number: int) -> str | None:
        [entry] = self._chain.select(_ENTRY.number == number)
        if not (body := self._chain.body(entry)):
            return None
        source = body["case"]["sources"][entry.facts["source_hashes"].index(source_hash)]
        return str(source["title"] or source["url"] or source["id"])
