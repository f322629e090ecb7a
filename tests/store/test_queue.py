from concurrent.futures import ThreadPoolExecutor

import pytest

from localcite.errors import InputError
from localcite.report import Classification
from localcite.store import ConflictError, NotFoundError
from localcite.store.queue import State
from localcite.store.records import Correction
from tests.store.samples import ACCURATE, UNCERTAIN, UNSUPPORTED, held, verified

KIM = {"reviewer": "kim", "reason": "Checked the handbook."}


def test_what_is_held_or_blocked_waits_worst_first(store):
    store.record_many(
        [
            verified("half", verdicts=(ACCURATE, UNCERTAIN)),
            verified("passed"),
            held("none"),
            verified("blocked", verdicts=(ACCURATE, UNSUPPORTED), decision="block"),
        ]
    )

    def listed(**filters):
        return [item.entry.trace_id for item in store.queue.items(**filters)]

    assert listed() == ["blocked", "none", "half"]
    assert listed(limit=1, offset=1) == ["none"]
    assert listed(decision="review") == ["none", "half"]
    assert listed(finding=Classification.VERIFICATION_UNCERTAIN) == ["half"]
    assert listed(pipeline="other") == []
    assert store.queue.count() == 3


def test_a_decision_records_who_when_why_and_what(store):
    entry = store.record(*held())
    correction = Correction(claim=0, citation_id="1", label="supported")

    store.queue.decide(entry.id, approve=True, corrections=[correction], **KIM)

    [item] = store.queue.items(State.APPROVED)
    assert item.review.model_dump(exclude={"time"}) == {
        "approved": True,
        "item": entry.id,
        "corrections": [correction.model_dump()],
        **KIM,
    }
    assert item.review.time > entry.time
    assert store.log.recent(1)[0].facts["item_hash"] == entry.hash
    assert store.queue.items() == []


def test_of_racing_decisions_one_stands(store):
    entry = store.record(*held())
    with ThreadPoolExecutor(6) as pool:
        tries = [pool.submit(store.queue.decide, entry.id, approve=n < 3, **KIM) for n in range(6)]
    errors = [each.exception() for each in tries if each.exception()]
    assert [type(error) for error in errors] == [ConflictError] * 5
    assert "by kim" in str(errors[0])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"reason": " "}, "reason"),
        ({"reviewer": ""}, "reviewer"),
        ({"corrections": [Correction(claim=1, citation_id="1", label="partial")]}, "claim 1"),
        ({"corrections": [Correction(claim=0, citation_id="1", label="partial")] * 2}, "twice"),
    ],
)
def test_a_faulty_decision_leaves_the_item_pending(store, change, message):
    store.record(*held())
    with pytest.raises(InputError, match=message):
        store.queue.decide("t", approve=True, **KIM | change)
    assert store.queue.count() == 1


def test_a_trace_id_with_several_answers_names_none_of_them(store):
    first, second = store.record(*held()), store.record(*held(answer="Staff get 52 days [1]."))
    with pytest.raises(ConflictError, match=f"{first.id}, {second.id}"):
        store.queue.decide("t", approve=True, **KIM)


def test_verifying_the_same_answer_again_replaces_its_item(store):
    first, second = store.record(*held()), store.record(*held())
    assert [item.entry for item in store.queue.items()] == [second]
    with pytest.raises(ConflictError, match="already replaced"):
        store.queue.decide(first.id, approve=True, **KIM)


def test_views_are_logged_and_other_pipelines_see_nothing(store):
    entry = store.record(*held())

    item, contents = store.queue.view(entry.id, "kim", pipeline="default")

    assert contents.answer == "Staff get 25 days [1]."
    assert [view.actor for view in store.queue.views(item)] == ["kim"]
    with pytest.raises(NotFoundError):
        store.queue.view(entry.id, "lee", pipeline="other")
    with pytest.raises(NotFoundError):
        store.queue.decide(entry.id, approve=True, pipeline="other", **KIM)
