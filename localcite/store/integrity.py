"""Finds edits and deletions in the log, and erases text in a way that leaves it checkable."""

import bisect
from collections.abc import Iterable, Iterator
from datetime import datetime

import sqlalchemy as sa

from localcite.errors import InputError
from localcite.store import schema
from localcite.store.chain import PAGE, Chain, is_intact, to_entry
from localcite.store.errors import StoreError
from localcite.store.log import matching
from localcite.store.records import Entry, Head, Kind, digest, timestamp

START = Head(number=0, hash="0" * 64)


def problems(chain: Chain, exported: Head | None = None) -> list[str]:
    """Every sign of tampering. Only an `exported` head can expose a chain rebuilt whole."""
    with chain.database.reading() as connection:
        return list(_problems(chain, connection, exported))


def prune(
    chain: Chain,
    *,
    before: datetime | None,
    trace_id: str | None,
    pipeline: str | None,
    actor: str | None,
) -> int:
    """Erase the text of the matching entries, and return how many had any."""
    if before is None and trace_id is None:
        raise InputError("say what to erase: an age, a trace id, or both")
    entries, bodies, uses = schema.entries, schema.bodies, schema.source_uses
    scope = matching(before=before, trace_id=trace_id, pipeline=pipeline)
    chosen = bodies.c.number.in_(sa.select(entries.c.number).where(*scope))
    still_used = sa.select(uses.c.hash).join(bodies, bodies.c.number == uses.c.number)
    still_used = still_used.where(uses.c.hash == schema.sources.c.hash)
    with chain.database.writing() as connection:
        numbers = sorted(
            connection.scalars(bodies.delete().where(chosen).returning(bodies.c.number))
        )
        if numbers:
            connection.execute(schema.sources.delete().where(~still_used.exists()))
            facts = {"erased": _runs(numbers), "before": before and timestamp(before)}
            chain.append(Kind.PRUNE, pipeline=pipeline, trace_id=trace_id, actor=actor, facts=facts)
    # Also with nothing to delete, so that running it again finishes an interrupted prune.
    chain.database.scrub()
    return len(numbers)


def _problems(chain: Chain, connection: sa.Connection, exported: Head | None) -> Iterator[str]:
    erased = _Erased(chain)
    unsound = set(_unsound_sources(connection))
    last, met_exported = START, exported in (None, START)
    for row in chain.rows():
        number = row["number"]
        if not isinstance(number, int) or number <= last.number:
            yield f"an entry after {last.number} has been renumbered"
            continue
        if number > last.number + 1:
            yield _deleted(last.number + 1, number - 1)
        elif row["previous"] != last.hash:
            yield f"entry {number} does not follow from entry {last.number}"
        if not is_intact(row):
            yield f"entry {number} has been altered"
        elif problem := _text_problem(chain, connection, to_entry(row), erased, unsound):
            yield f"entry {number}: {problem}"
        last = Head(number=number, hash=str(row["hash"]))
        met_exported = met_exported or last == exported
    try:
        head = chain.head()
    except StoreError as error:
        yield str(error)
    else:
        if head.number > last.number:
            yield _deleted(last.number + 1, head.number)
        elif head != last:
            yield "the log's head is not its last entry"
    if exported and not met_exported:
        yield f"the log does not contain the exported head, entry {exported.number}"


def _text_problem(
    chain: Chain, connection: sa.Connection, entry: Entry, erased: "_Erased", unsound: set[str]
) -> str | None:
    try:
        body = chain.body(entry)
    except StoreError:
        return "its text has been altered"
    if body is None:
        accounted = entry.body_hash is None or entry.number in erased
        return None if accounted else "its text has been deleted, and not by a prune"
    hashes = set(entry.facts.get("source_hashes", ()))
    stored = sa.select(sa.func.count()).where(schema.sources.c.hash.in_(hashes))
    if hashes & unsound or connection.scalar(stored) != len(hashes):
        return "a source has been altered or deleted"
    return None


def _unsound_sources(connection: sa.Connection) -> Iterator[str]:
    key = schema.sources.c.hash
    query = page = schema.sources.select().order_by(key).limit(PAGE // 10)
    while rows := connection.execute(page).all():
        yield from (row.hash for row in rows if digest(row.text) != row.hash)
        page = query.where(key > rows[-1].hash)


def _deleted(first: int, last: int) -> str:
    if first == last:
        return f"entry {first} has been deleted"
    return f"entries {first} to {last} have been deleted"


def _runs(numbers: Iterable[int]) -> list[list[int]]:
    """Ascending numbers as [first, last] pairs."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    return runs


class _Erased:
    """The entries whose text a logged prune erased. No two prunes erase the same one."""

    def __init__(self, chain: Chain) -> None:
        prunes = map(to_entry, filter(is_intact, chain.rows(*matching(kinds=[Kind.PRUNE]))))
        self._runs = sorted(run for entry in prunes for run in entry.facts["erased"])

    def __contains__(self, number: int) -> bool:
        after = bisect.bisect_right(self._runs, number, key=lambda run: run[0])
        return after > 0 and number <= self._runs[after - 1][1]
