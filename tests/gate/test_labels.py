import pytest

from localcite.gate.labels import labelled_claims
from localcite.store.records import Correction
from tests.gate.answers import INVENTED, LEAVE, POISON, SOURCES, UNBACKED

PARTIAL = Correction(claim=1, citation_id="2", label="partial")


@pytest.mark.parametrize(
    ("answer", "approve", "corrections", "expected"),
    [
        (UNBACKED, True, [], [(LEAVE, "1", "supported"), (INVENTED, "2", "supported")]),
        (UNBACKED, True, [PARTIAL], [(LEAVE, "1", "supported"), (INVENTED, "2", "partial")]),
        (UNBACKED, False, [PARTIAL], [(INVENTED, "2", "partial")]),
        (UNBACKED, False, [], []),  # Which claim was wrong?
        (f"{INVENTED} [2].", False, [], [(INVENTED, "2", "not_supported")]),
        (f"{INVENTED} [9].", True, [], []),  # No source to learn from.
        (f"{INVENTED}.", True, [], []),
    ],
)
def test_what_a_decision_tells(gate, store, answer, approve, corrections, expected):
    entry = gate.check(answer, SOURCES).entry
    store.queue.decide(entry, approve=approve, reviewer="kim", reason=".", corrections=corrections)

    rows = [row for decided in store.queue.decided() for row in labelled_claims(*decided)]

    assert [(row["claim"].rstrip("."), row["source"], row["label"]) for row in rows] == [
        (claim, SOURCES[source], label) for claim, source, label in expected
    ]


def test_some_decisions_say_nothing_about_the_claims(make_gate, store):
    fallback = make_gate(risk_level="high").repair(UNBACKED, SOURCES)
    poisoned = make_gate().check(f"{INVENTED} [2].", {**SOURCES, "4": POISON})
    sound = make_gate(risk_level="regulated").check(f"{LEAVE} [1].", SOURCES)
    for outcome, approve in ((fallback, True), (poisoned, False), (sound, False)):
        store.queue.decide(outcome.entry, approve=approve, reviewer="kim", reason=".")

    assert [list(labelled_claims(*decided)) for decided in store.queue.decided()] == [[], [], []]
