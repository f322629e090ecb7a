"""The audit log: each verification, with its answer, sources and report."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from localcite.case import Case, Source
from localcite.report import Report
from localcite.store import schema
from localcite.store.chain import Chain, altered, to_entry
from localcite.store.errors import NotFoundError
from localcite.store.records import (
    GATE_KINDS,
    Contents,
    Entry,
    Kind,
    canonical,
    digest,
    timestamp,
)

_ENTRY = schema.entries.c
_SOURCE_TEXTS: Any = {
    "case": {"sources": {"__all__": {"text"}}},
    "repair": {"escalation": {"sources"}},
}


def case_hash(case: Case) -> str:
    return digest(canonical(case.model_dump(exclude_defaults=True)))


def matching(
    *,
    pipeline: str | None = None,
    trace_id: str | None = None,
    kinds: Sequence[Kind] = (),
    decision: str | None = None,
    since: datetime | None = None,
    before: datetime | None = None,
) -> list[sa.ColumnElement[bool]]:
    """Conditions on entries. A filter that is left out matches everything."""
    equal = {"pipeline": pipeline, "trace_id": trace_id, "decision": decision}
    conditions = [_ENTRY[name] == value for name, value in equal.items() if value is not None]
    if kinds:
        # As an expression, so that SQLite prefers the far narrower index on the trace id.
        kind = _ENTRY.kind if trace_id is None else _ENTRY.kind + ""
        conditions.append(kind.in_([kind.value for kind in kinds]))
    if since:
        conditions.append(_ENTRY.time >= timestamp(since))
    if before:
        conditions.append(_ENTRY.time < timestamp(before))
    return conditions


class AuditLog:
    """Methods that take `**filters` take those of `matching`."""

    def __init__(self, chain: Chain) -> None:
        self._chain = chain
        self._database = chain.database

    def add(
        self,
        kind: Kind,
        pipeline: str,
        contents: Contents,
        *,
        queued: bool = False,
        settles: int | None = None,
        actor: str | None = None,
        **facts: object,
    ) -> Entry:
        """Log one verification. Each source's text is stored once, however often it is used."""
        case, report = contents.case, contents.report
        hashes = [digest(source.text) for source in case.sources]
        body = json.dumps(contents.model_dump(mode="json", exclude=_SOURCE_TEXTS))
        with self._database.writing() as connection:
            entry = self._chain.append(
                kind,
                pipeline=pipeline,
                trace_id=case.id,
                actor=actor,
                decision=report.decision.value,
                trust=None if report.abstained else report.trust.aggregate_trustworthiness_score,
                queued=queued,
                settles=settles,
                facts={**_facts(contents), "source_hashes": hashes, **facts},
                body=body,
            )
            if hashes:
                connection.execute(schema.source_uses.insert(), _uses(entry, case.sources, report))
            if entry.body_hash:
                texts = {key: source.text for key, source in zip(hashes, case.sources, strict=True)}
                stored = sa.select(schema.sources.c.hash).where(schema.sources.c.hash.in_(texts))
                new = texts.keys() - set(connection.scalars(stored))
                if rows := [{"hash": key, "text": texts[key]} for key in new]:
                    connection.execute(schema.sources.insert(), rows)
        return entry

    def contents(self, entry: Entry) -> Contents | None:
        """The entry's case and report, or None if it has none or its text is not kept."""
        if "source_hashes" not in entry.facts:
            return None
        hashes = entry.facts["source_hashes"]
        with self._database.reading() as connection:
            body = self._chain.body(entry)
            if body is None:
                return None
            rows = connection.execute(
                schema.sources.select().where(schema.sources.c.hash.in_(hashes))
            )
            texts = {digest(row.text): row.text for row in rows}
        if texts.keys() != set(hashes):
            raise altered(entry.number)
        # Joining chunks can take a valid title or text past the limits that validation applies.
        sources = [
            Source(**source | {"title": None, "text": ""}).model_copy(
                update={"title": source["title"], "text": texts[key]}
            )
            for source, key in zip(body["case"]["sources"], hashes, strict=True)
        ]
        case = Case(**body["case"] | {"sources": []})
        body["case"] = case.model_copy(update={"sources": sources})
        if body["repair"] and body["repair"]["escalation"]:
            body["repair"]["escalation"]["sources"] = sources
        return Contents(**body)

    def recent(self, limit: int, **filters: Any) -> list[Entry]:
        """The newest entries, oldest first."""
        return self._chain.select(*matching(**filters), newest=limit)

    def entries(self, **filters: Any) -> Iterator[Entry]:
        """Every matching entry, oldest first."""
        return map(to_entry, self._chain.rows(*matching(**filters)))

    def results(self, pipeline: str, trace_id: str) -> list[Entry]:
        """What the gate made of the answers with this trace id, oldest first."""
        return list(self.entries(pipeline=pipeline, trace_id=trace_id, kinds=GATE_KINDS))

    def find(self, name: str, pipeline: str | None = None) -> list[Entry]:
        """The entry with this id, or else every entry with this trace id."""
        scope = matching(pipeline=pipeline)
        found = name.isalnum() and self._chain.select(_ENTRY.id == name, *scope)
        found = found or self._chain.select(_ENTRY.trace_id == name, *scope)
        if not found:
            raise NotFoundError(f"no entry has the id or trace id {name!r}")
        return found

    def export(self, entry: Entry) -> dict[str, Any]:
        """The entry with its text, as JSON values."""
        contents = self.contents(entry)
        text = contents.model_dump(mode="json") if contents else self._chain.body(entry)
        return {**entry.model_dump(mode="json"), "contents": text}


def _facts(contents: Contents) -> dict[str, object]:
    """What is worth knowing about a verification once its text is gone."""
    report = contents.report
    verdicts = [verdict for claim in report.claims for verdict in claim.verdicts]
    return {
        "answer_hash": digest(contents.answer),
        "next_step": report.next_step,
        "risk_level": report.risk_level,
        "classifications": Counter(verdict.classification for verdict in verdicts),
        "flags": report.trust.overall_flags,
        "generator_model": contents.case.generator_model,
        "provenance": report.provenance.model_dump(exclude={"seconds"}),
        "repair_attempts": contents.repair and len(contents.repair.attempts),
        "repair_status": contents.repair and contents.repair.status,
    }


def _uses(entry: Entry, sources: list[Source], report: Report) -> list[dict[str, object]]:
    citations = [citation for claim in report.claims for citation in claim.citations]
    cited = Counter(citation.citation_id for citation in citations)
    failed = Counter(c.citation_id for c in citations if not c.citation_supported)
    return [
        {
            "number": entry.number,
            "position": position,
            "hash": entry.facts["source_hashes"][position],
            "citations": cited[source.id],
            "failures": failed[source.id],
        }
        for position, source in enumerate(sources)
    ]
