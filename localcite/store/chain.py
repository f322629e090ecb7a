"""Adds entries to the hash chain, and reads them back only if they are intact."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

import sqlalchemy as sa

from localcite.store import schema
from localcite.store.database import Database
from localcite.store.errors import StoreError
from localcite.store.records import Entry, Head, Kind, canonical, digest, timestamp

ID_LENGTH = 16
PAGE = 500
_HASHED = [column.name for column in schema.entries.c if column.name not in ("id", "hash")]


def is_intact(row: Mapping[Any, Any]) -> bool:
    expected = _hash(row)
    return bool(row["hash"] == expected and row["id"] == expected[:ID_LENGTH])


def to_entry(row: Mapping[Any, Any]) -> Entry:
    if not is_intact(row):
        raise altered(row["number"])
    return Entry(**{**row, "facts": json.loads(row["facts"])})


def altered(number: int) -> StoreError:
    return StoreError(f"entry {number} has been altered; run `localcite audit verify`")


def _hash(row: Mapping[Any, Any]) -> str:
    return digest(canonical({name: row[name] for name in _HASHED}))


class Chain:
    def __init__(self, database: Database, *, hashes_only: bool) -> None:
        self.database = database
        self.hashes_only = hashes_only

    def head(self) -> Head:
        with self.database.reading() as connection:
            rows = connection.execute(sa.select(schema.head)).mappings().all()
        try:
            [head] = [Head(**row) for row in rows]
        except ValueError:
            raise StoreError("the log's head has been altered") from None
        return head

    def append(
        self, kind: Kind, *, facts: Mapping[str, object], body: str | None = None, **columns: object
    ) -> Entry:
        """Add an entry. `facts` stay for good; `body` is the text, which can be erased."""
        body = None if self.hashes_only else body
        with self.database.writing() as connection:
            head = self.head()
            row: dict[str, Any] = dict.fromkeys(_HASHED) | {"queued": False} | columns
            row |= {
                "number": head.number + 1,
                "time": timestamp(),
                "kind": kind.value,
                "facts": canonical(facts),
                "body_hash": body and digest(body),
                "previous": head.hash,
            }
            row["hash"] = _hash(row)
            row["id"] = row["hash"][:ID_LENGTH]
            connection.execute(schema.entries.insert(), row)
            connection.execute(schema.head.update(), {"number": row["number"], "hash": row["hash"]})
            if body:
                connection.execute(schema.bodies.insert(), {"number": row["number"], "text": body})
        return to_entry(row)

    def select(self, *conditions: sa.ColumnElement[bool], newest: int | None = None) -> list[Entry]:
        """The matching entries, or only the `newest` of them, oldest first."""
        query = sa.select(schema.entries).where(*conditions)
        query = query.order_by(schema.entries.c.number.desc()).limit(newest)
        with self.database.reading() as connection:
            rows = connection.execute(query).mappings().all()
        return [to_entry(row) for row in reversed(rows)]

    def rows(self, *conditions: sa.ColumnElement[bool]) -> Iterator[sa.RowMapping]:
        """Unchecked rows, oldest first, a page at a time so that memory stays flat."""
        number = schema.entries.c.number
        query = page = sa.select(schema.entries).where(*conditions).order_by(number).limit(PAGE)
        while True:
            with self.database.reading() as connection:
                rows = connection.execute(page).mappings().all()
            yield from rows
            if len(rows) < PAGE:
                return
            page = query.where(number > rows[-1]["number"])

    def body(self, entry: Entry) -> Any:
        """The entry's text as parsed JSON, or None if it was erased or never kept."""
        query = sa.select(schema.bodies.c.text).where(schema.bodies.c.number == entry.number)
        with self.database.reading() as connection:
            text = connection.scalar(query)
        if text is None:
            return None
        if digest(text) != entry.body_hash:
            raise altered(entry.number)
        return json.loads(text)
