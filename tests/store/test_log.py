import stat
from datetime import UTC, datetime, timedelta, timezone

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from localcite.errors import InputError
from localcite.report import Decision
from localcite.settings import Settings
from localcite.store import ConflictError, NotFoundError, Store, StoreError, chain, schema
from tests.store.samples import held, verified

TEXT = st.text(st.characters(exclude_categories=["Cs"]) | st.sampled_from("\0\1ab%'"), min_size=1)


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(trace_id=TEXT, answer=TEXT.map("A{}".format), source=TEXT, metadata=TEXT)
def test_any_text_comes_back_as_it_went_in(store, trace_id, answer, source, metadata):
    case, report = verified(trace_id, answer, source, metadata={"note": metadata})
    store.record(case, report)

    [entry] = store.log.recent(1, trace_id=trace_id)
    contents = store.log.contents(entry)
    assert (contents.case.model_dump(), contents.report) == (case.model_dump(), report)
    assert store.verify() == []


def test_the_longest_trace_id_fits(store):
    trace_id = "".join(chr(0x4E00 + n * 7919 % 20_000) for n in range(4_000))
    entry = store.record(*verified(trace_id))
    assert store.log.find(trace_id) == [entry]


def test_an_entry_names_the_models_and_the_index(store):
    facts = store.record(*verified(index_snapshot="2026-03", generator_model="llama")).facts
    assert facts["provenance"]["models"] == {"screen": "abc"}
    assert (facts["provenance"]["index_snapshot"], facts["generator_model"]) == ("2026-03", "llama")


def test_a_source_is_stored_once(store, sql):
    store.record_many([verified("a"), verified("b"), verified("c", source="Another text.")])
    assert sql("SELECT count(*) FROM sources") == [(2,)]


def test_a_failed_write_leaves_nothing_behind(store, sql):
    sql("ALTER TABLE sources RENAME TO elsewhere")
    with pytest.raises(StoreError, match="sources") as raised:
        store.record(*verified())
    sql("ALTER TABLE elsewhere RENAME TO sources")

    assert "25 days" not in str(raised.value)
    assert store.head().number == 0
    assert store.record(*verified()).number == 1


def test_entries_are_filtered_and_paged(store, monkeypatch):
    monkeypatch.setattr(chain, "PAGE", 2)
    store.record_many([verified("a"), held("b"), verified("a"), held("c"), verified("d")])
    east = timezone(timedelta(hours=9))

    def numbers(**filters):
        return [entry.number for entry in store.log.entries(**filters)]

    assert numbers() == numbers(since=datetime.now(east) - timedelta(hours=1)) == [1, 2, 3, 4, 5]
    assert numbers(trace_id="a") == [1, 3]
    assert numbers(decision="review") == [2, 4]
    assert numbers(pipeline="other") == numbers(since=datetime.now(UTC)) == []
    assert [entry.number for entry in store.log.recent(2)] == [4, 5]


def test_hashes_only_keeps_no_text(location, stored_bytes):
    with Store.open(Settings.load(store=location, hashes_only=True)) as store:
        private = {"question": "Is zebrafish ill?", "metadata": ["zebrafish"]}
        entry = store.record(*held(answer="A zebrafish [1].", source="zebrafish", **private))
        store.queue.decide(entry.id, approve=True, reviewer="kim", reason="zebrafish is fine")

        assert store.log.contents(entry) is None
        assert store.verify() == []
        assert entry.facts["answer_hash"].encode() in stored_bytes()
        assert b"zebrafish" not in stored_bytes()


def test_figures_count_decisions_trust_and_failing_sources(store):
    bad = {"sources": [{"id": "1", "text": "Old rules.", "title": "Handbook 2019"}]}
    abstention = verified("e", verdicts=(), abstained=True)
    store.record_many([verified("a"), held("b"), held("c", **bad), held("d", **bad), abstention])

    [today] = store.figures.timeline("default")
    assert today.decisions == {Decision.PASS: 2, Decision.REVIEW: 3, Decision.BLOCK: 0}
    assert today.mean_trust == 0.25
    failing = store.figures.failing_sources("default")
    assert [(s.name, s.citations, s.failures) for s in failing] == [
        ("Handbook 2019", 2, 2),
        ("1", 2, 1),
    ]
    assert store.figures.timeline("other") == store.figures.failing_sources("other") == []


def test_a_key_is_stored_hashed_and_works_until_revoked(store, stored_bytes):
    secret = store.keys.add("ingest", "support", can_submit=True)

    key = store.keys.look_up(secret)
    assert (key.name, key.pipeline, key.can_submit, key.can_review) == (
        ("ingest", "support", True, False)
    )
    assert secret.encode() not in stored_bytes()
    assert store.keys.look_up(secret + "x") is None

    store.keys.revoke("ingest")
    assert store.keys.look_up(secret) is None
    assert store.keys.all()[0].revoked
    assert [entry.decision for entry in store.log.entries()] == ["added", "revoked"]
    with pytest.raises(ConflictError):
        store.keys.add("ingest", "support", can_review=True)
    with pytest.raises(NotFoundError):
        store.keys.revoke("ingest")


def test_the_migrations_build_the_schema(store):
    with store.database.reading() as connection:
        context = MigrationContext.configure(
            connection, opts={"version_table": schema.FORMAT_TABLE}
        )
        assert compare_metadata(context, schema.metadata) == []


def test_a_newer_format_is_refused(location, sql):
    sql(f"UPDATE {schema.FORMAT_TABLE} SET version_num = '99'")
    with pytest.raises(StoreError, match=r"format is 99.*upgrade localcite"):
        Store.open(location)


@pytest.mark.parametrize("exists_empty", [False, True])
def test_only_the_owner_can_read_the_files(tmp_path, exists_empty):
    if exists_empty:
        (tmp_path / "audit.db").touch(0o644)
    with Store.open(tmp_path / "audit.db") as store:
        store.record(*verified())
        modes = [stat.S_IMODE(path.stat().st_mode) for path in tmp_path.iterdir()]
    assert modes == [0o600] * 3


def test_another_kind_of_file_is_left_alone(tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("Not a database. " * 100)
    with pytest.raises(StoreError, match="not a database"):
        Store.open(notes)
    assert notes.read_text() == "Not a database. " * 100


def test_an_unreachable_server_is_named_without_its_password(tmp_path):
    with pytest.raises(StoreError, match="postgresql") as raised:
        Store.open(f"postgresql://kim:hunter2@/audit?host={tmp_path}&password=hunter2")
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize("location", ["mysql://db/audit", "sqlite://", ":memory:", "://"])
def test_a_location_that_cannot_hold_a_log_is_refused(location):
    with pytest.raises(InputError, match="setting store"):
        Store.open(location)
