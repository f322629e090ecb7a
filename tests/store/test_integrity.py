from datetime import UTC, datetime

import pytest

from localcite.errors import InputError
from localcite.store import ConflictError, Store, StoreError, schema
from localcite.store.queue import State
from tests.store.samples import held, verified


@pytest.fixture
def three(store):
    return store.record_many([verified("a"), held("b", source="Another text."), verified("c")])


@pytest.mark.parametrize(
    ("statement", "problem"),
    [
        ("DELETE FROM entries WHERE number = 1", "entry 1 has been deleted"),
        ("DELETE FROM entries WHERE number = 2", "entry 2 has been deleted"),
        ("DELETE FROM entries WHERE number > 1", "entries 2 to 3 have been deleted"),
        ("DELETE FROM head", "the log's head has been altered"),
        ("UPDATE head SET number = 2", "the log's head is not its last entry"),
        ("UPDATE bodies SET text = replace(text, '25', '52')", "entry 1: its text has been alt"),
        ("DELETE FROM bodies WHERE number = 2", "entry 2: its text has been deleted"),
        ("UPDATE sources SET text = 'x' WHERE text = 'Another text.'", "entry 2: a source"),
        ("DELETE FROM sources WHERE text = 'Another text.'", "entry 2: a source"),
    ],
)
def test_tampering_is_found(store, sql, three, statement, problem):
    assert store.verify() == []
    sql(statement)
    assert store.verify()[0].startswith(problem)


def test_an_edit_to_any_column_is_found(store, sql, three):
    not_text = {"queued": "false", "number": "7", "trust": "0.9", "settles": "1"}
    for column in schema.entries.c:
        value = not_text.get(column.name, "'x'")
        with pytest.raises(LookupError), store.database.writing():  # noqa: PT012
            sql(f"UPDATE entries SET {column.name} = {value} WHERE number = 2")
            assert store.verify(), column.name
            raise LookupError("to roll the edit back")
    assert store.verify() == []


def test_altered_text_is_never_shown_or_approved(store, sql, three):
    sql("UPDATE bodies SET text = replace(text, '25', '52')")
    with pytest.raises(StoreError, match="entry 2 has been altered"):
        store.queue.view("b", "kim")
    with pytest.raises(StoreError, match="entry 2 has been altered"):
        store.queue.decide("b", approve=True, reviewer="kim", reason="Fine.")


def test_an_exported_head_exposes_a_rewritten_ending(store, sql, three):
    head = store.head()
    store.record(*verified("d"))
    assert store.verify(head) == []

    for table in ("entries", "bodies", "source_uses"):
        sql(f"DELETE FROM {table} WHERE number > 2")
    sql(f"UPDATE head SET number = 2, hash = '{three[1].hash}'")
    store.record(*verified("forged"))

    assert store.verify() == []
    assert store.verify(head) == ["the log does not contain the exported head, entry 3"]


def test_pruning_erases_the_bytes_and_keeps_the_chain(store, stored_bytes):
    private = {"answer": "Has quinsy [1].", "source": "quinsy notes", "question": "quinsy?"}
    store.record_many(held(f"other-{n}") for n in range(20))
    pending, decided = (
        store.record(*held("p", **private)),
        store.record(*held("p", metadata="quinsy")),
    )
    store.queue.decide(decided.id, approve=False, reviewer="kim", reason="Names the quinsy.")
    store.record_many(held(f"later-{n}") for n in range(20))
    head = store.head()
    assert b"quinsy" in stored_bytes()

    assert store.prune(trace_id="p", actor="kim") == 3

    assert b"quinsy" not in stored_bytes()
    assert store.verify(head) == []
    assert store.queue.get(pending.id).state is State.ERASED
    assert store.queue.get(decided.id).state is State.REJECTED
    assert store.queue.count() == 40
    with pytest.raises(ConflictError, match="already erased"):
        store.queue.decide(pending.id, approve=True, reviewer="kim", reason="Unseen.")


def test_a_prune_that_a_reader_holds_up_says_so(location, store, stored_bytes, monkeypatch):
    monkeypatch.setattr("localcite.store.database.WAIT_SECONDS", 0.2)
    store.record(*held("p", source="Has lumbago."))
    with Store.open(location) as other:
        with store.database.reading():
            store.head()
            with pytest.raises(StoreError, match="prune again"):
                other.prune(trace_id="p")
        monkeypatch.setattr("localcite.store.database.WAIT_SECONDS", 60)
        assert other.prune(trace_id="p") == 0
    assert b"lumbago" not in stored_bytes()


def test_pruning_by_age_keeps_a_source_that_newer_entries_use(store, sql, three):
    cut = datetime.now(UTC)
    newer = store.record(*verified("d"))

    assert store.prune(before=cut) == 3
    assert store.prune(before=cut) == 0

    assert sql("SELECT text FROM sources") == [("Staff receive 25 days of leave.",)]
    assert store.log.contents(three[0]) is None
    assert store.log.contents(newer).case.sources[0].text == "Staff receive 25 days of leave."
    assert store.verify() == []
    sql(f"DELETE FROM bodies WHERE number = {newer.number}")
    assert store.verify() == ["entry 4: its text has been deleted, and not by a prune"]


def test_pruning_needs_an_age_or_a_trace_id(store, three):
    with pytest.raises(InputError, match="say what to erase"):
        store.prune(pipeline="default")
