import pytest

from localcite.integrations.pytest import assert_cited
from tests.integrations.answers import FAULTY, PASSAGES, SOUND


def test_a_sound_answer_gives_its_report(verifier):
    assert assert_cited(SOUND, PASSAGES, checker=verifier, id="t1").id == "t1"


def test_a_faulty_answer_fails_with_the_readable_report(verifier):
    with pytest.raises(AssertionError) as failure:
        assert_cited({"response": FAULTY, "retrieved_contexts": PASSAGES}, checker=verifier)
    [row] = verifier.verify(FAULTY, PASSAGES).audit.citation_audit
    assert row.explanation in " ".join(str(failure.value).split())
    assert "\x1b" not in str(failure.value)
