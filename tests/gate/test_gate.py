import asyncio
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from localcite.case import Case
from localcite.gate import Gate, Outcome
from localcite.store import ConflictError, StoreError
from tests.gate.answers import CONTRADICTED, GOOD, SOURCES, UNBACKED, Scripted

KIM = {"reviewer": "kim", "reason": "Checked."}


def test_a_pass_is_logged_and_released(gate, store):
    outcome = gate.check(GOOD, SOURCES, id="t", index_snapshot="v7")

    assert (outcome.passed, outcome.answer, outcome.review_state) == (True, GOOD, None)
    [entry] = store.log.entries()
    assert (entry.id, entry.trace_id) == (outcome.entry, "t")
    assert entry.facts["provenance"]["models"] == outcome.report.provenance.models != {}
    assert store.log.contents(entry).report == outcome.report
    assert gate.outcome("t") == outcome
    assert gate.outcome("other") is None


@pytest.mark.parametrize("approve", [True, False])
def test_what_is_held_is_released_only_by_approval(gate, store, approve):
    outcome = asyncio.run(gate.acheck(UNBACKED, SOURCES, id="t"))
    assert (outcome.decision, outcome.answer, outcome.review_state) == ("review", None, "pending")

    store.queue.decide(outcome.entry, approve=approve, **KIM)

    later = gate.outcome("t")
    assert (later.passed, later.released) == (False, approve)
    assert later.answer == (UNBACKED if approve else None)
    assert later.review.reviewer == "kim"


def test_nothing_passes_when_the_log_cannot_be_written(gate, store):
    with store.database.writing() as connection:
        connection.exec_driver_sql("DROP TABLE bodies")
    for call in (gate.check, gate.repair):
        with pytest.raises(StoreError):
            call(GOOD, SOURCES)


def test_the_default_store_is_a_private_file(remembering, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    with Gate(remembering) as gate:
        gate.check(GOOD, SOURCES)
    assert stat.S_IMODE((tmp_path / "localcite/audit.db").stat().st_mode) == 0o600


@pytest.mark.parametrize("hashes_only", [False, True])
def test_retries_are_logged_and_queued_once(make_gate, store, hashes_only):
    gate = make_gate(hashes_only=hashes_only)
    gate.verifier.verify_case(Case.parse({"answer": UNBACKED, "sources": SOURCES}))

    with ThreadPoolExecutor(4) as pool:
        outcomes = list(pool.map(lambda _: gate.check(UNBACKED, SOURCES, id="t"), range(4)))

    assert len({outcome.entry for outcome in outcomes}) == 1
    assert store.head().number == store.queue.count() == 1
    assert isinstance(gate.outcome("t"), Outcome) is not hashes_only
    with pytest.raises(ConflictError, match="other content"):
        gate.check(GOOD, SOURCES, id="t")


def test_a_retried_repair_does_not_ask_the_generator_again(gate):
    generator = Scripted(GOOD)
    first, second = (gate.repair(UNBACKED, SOURCES, id="t", generator=generator) for _ in "12")
    assert first.model_dump() == second.model_dump()
    assert len(generator.requests) == 1


def test_a_replica_with_its_own_alerts_recognises_a_retry(make_gate):
    first, second = (make_gate(breaker_window=n).check(GOOD, SOURCES, id="t") for n in (50, 60))
    assert first.entry == second.entry


def test_a_stricter_policy_does_not_reuse_an_earlier_pass(make_gate):
    assert make_gate().check(GOOD, SOURCES, id="t").passed
    assert not make_gate(risk_level="regulated").check(GOOD, SOURCES, id="t").released


def test_many_cases_keep_their_order_and_a_clash_spoils_only_its_own(gate):
    given = [("a", GOOD), ("b", CONTRADICTED), ("a", UNBACKED), ("a", GOOD)]
    cases = [Case.parse({"id": id_, "answer": text, "sources": SOURCES}) for id_, text in given]

    first, second, clash, retry = gate.check_many(cases)

    assert (first.decision, second.decision) == ("pass", "block")
    assert isinstance(clash, ConflictError)
    assert retry.entry == first.entry


def test_pipelines_keep_their_records_apart(gate, store):
    legal = gate.for_pipeline("legal", risk_level="regulated")

    assert gate.check(GOOD, SOURCES, id="t").passed
    assert legal.outcome("t") is None
    assert not legal.check(GOOD, SOURCES, id="t", question="Another question?").released
    assert (store.queue.count(pipeline="legal"), store.queue.count(pipeline="default")) == (1, 0)


def test_a_repair_takes_the_place_of_the_check_in_the_queue(gate, store):
    gate.check(UNBACKED, SOURCES, id="t")
    gate.repair(UNBACKED, SOURCES, id="t", generator=Scripted(GOOD))

    assert store.queue.count() == 0
    assert gate.outcome("t").answer == GOOD


def test_shadow_mode_logs_the_decision_and_holds_nothing_back(make_gate, store):
    gate = make_gate(shadow=True)

    for outcome in (gate.check(CONTRADICTED, SOURCES), gate.repair(CONTRADICTED, SOURCES)):
        assert (outcome.decision, outcome.released, outcome.answer) == ("block", True, CONTRADICTED)

    logged = [(entry.decision, entry.facts["shadow"]) for entry in store.log.entries()]
    assert logged == [("block", True)] * 2
    assert store.queue.count() == 0
