import asyncio
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import pytest

import localcite
from localcite import InputError, Rejected, Verifier
from localcite.claims import split_answer

LEAVE = "Full-time staff receive 25 days of paid leave each year."
FEE = "The monthly account fee is waived for students."
GOOD = {"answer": "Full-time staff get 25 days of paid leave a year [1].", "sources": [LEAVE]}
BAD = {"answer": "Every desk has a sea view [1].", "sources": [LEAVE]}


def test_the_one_line_api():
    report = localcite.verify(GOOD["answer"], GOOD["sources"], id="t", metadata={"user": 7})
    assert (report.id, report.metadata, report.decision) == ("t", {"user": 7}, "pass")


def test_a_bad_record_is_rejected_in_place_and_the_rest_go_on(verifier):
    lost = {"id": "lost", "answer": "A.", "claims": [{"text": "B."}], "sources": []}
    first, shapeless, unfound, last = verifier.verify_many([GOOD, {"id": 7}, lost, BAD])
    assert (first.decision, last.decision) == ("pass", "review")
    assert shapeless == Rejected(id="7", error="sources: Field required")
    assert (unfound.id, "claims[0]" in unfound.error) == ("lost", True)


def test_a_crash_on_one_record_spares_the_others(verifier, monkeypatch):
    def split(case):
        return split_answer(case) if case.id != "cursed" else 1 / 0

    monkeypatch.setattr("localcite.verifier.split_answer", split)
    cursed, spared = verifier.verify_many([GOOD | {"id": "cursed"}, GOOD])
    assert ("ZeroDivisionError" in cursed.error, spared.decision) == (True, "pass")


def test_many_records_are_read_lazily(verifier):
    endless = ({"id": n, "answer": "Thanks!", "sources": []} for n in count())
    assert [report.id for report in islice(verifier.verify_many(endless), 3)] == ["0", "1", "2"]


def test_a_verdict_is_the_same_alone_in_a_batch_in_threads_and_async(verifier):
    alone = verifier.verify_case(GOOD).claims
    with ThreadPoolExecutor(4) as pool:
        threaded = list(pool.map(verifier.verify_case, [GOOD, BAD] * 2))
    batched = asyncio.run(verifier.averify_many([BAD, GOOD, BAD]))
    awaited = asyncio.run(verifier.averify(**GOOD))
    assert alone == threaded[0].claims == threaded[2].claims == batched[1].claims == awaited.claims


def test_a_record_can_tighten_the_risk_level_but_not_loosen_it(verifier):
    regulated = verifier.with_policy(risk_level="regulated")
    for report in (
        verifier.verify(**GOOD, risk_level="regulated"),
        regulated.verify(**GOOD, risk_level="standard"),
    ):
        assert (report.risk_level, report.decision, report.next_step) == (
            "regulated",
            "review",
            "escalate",
        )


def test_the_fingerprint_follows_the_policy(verifier):
    assert verifier.with_policy().fingerprint == verifier.fingerprint
    assert verifier.with_policy(support_cut=0.6).fingerprint != verifier.fingerprint
    with pytest.raises(InputError, match="not a policy setting: judge"):
        verifier.with_policy(judge="other")


def test_a_judge_that_wrote_the_answer_is_warned_of():
    panel = Verifier(judge="makers/Big-7B").panel
    case = localcite.Case.parse(GOOD | {"generator_model": "big-7b"})
    assert "also wrote this answer" in panel.warnings(case)[0]
    assert not panel.warnings(localcite.Case.parse(GOOD | {"generator_model": "other"}))
