import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from localcite.evidence import select_evidence
from localcite.judges.generative.model import Token
from localcite.judges.generative.verdict import Verdict, label_probabilities, to_judgement
from localcite.judges.protocol import Relation, Unjudged
from tests.judges.generative.servers import inquiry

EVIDENCE = select_evidence("leave", inquiry().sources, 100)
LABELS = [*Relation, "unclear"]


def tokens(before, shares):
    """A reply in which the first of `shares` follows `before`."""
    ranked = [
        {"token": token, "logprob": math.log(share) if share else -9999.0}
        for token, share in shares.items()
    ]
    return [Token(token=before, logprob=0), Token(**ranked[0], top_logprobs=ranked)]


def judged(label, shares, evidence=("S1",), explanation=""):
    reply = Verdict(evidence=evidence, verdict=label, explanation=explanation)
    return to_judgement(reply, tokens('{"verdict":"', shares), EVIDENCE, "judge:test")


@pytest.mark.parametrize(
    ("before", "shares", "support"),
    [
        # After the mask, as on vLLM, with the label split in several ways.
        ('{"verdict":"', {"supported": 0.5, "s": 0.25, "contr": 0.25, "!": 0}, 0.75),
        # Before the mask, as on llama-server: other words do not count.
        ('{"verdict": "', {"sup": 0.3, "yes": 0.5, "some": 0.1, "abs": 0.1, "x": 1e-9}, 0.75),
        # The quotation mark is part of the token.
        ('{"verdict":', {' "supported': 0.6, ' "partial': 0.2, ' "': 0.2, "x": 0}, 0.75),
        # Labels that are not listed may be as likely as the one that was forced.
        ('{"verdict":"', {"s": 1e-6, "yes": 0.9, "no": 0.1}, 1 / 6),
    ],
)
def test_support_is_the_labels_share(before, shares, support):
    odds = label_probabilities(tokens(before, shares))
    assert odds["supported"] == pytest.approx(support)


@given(st.sampled_from(LABELS), st.lists(st.floats(1e-9, 1), min_size=6, max_size=6))
def test_the_relation_always_agrees_with_support(label, shares):
    by_label = dict(zip(LABELS, shares, strict=True))
    result = judged(str(label), {label: by_label[label], **by_label})
    if isinstance(result, Unjudged):
        assert not result.failed
    else:
        assert result.relation == label
        assert (result.relation is Relation.SUPPORTED) == (result.support >= 0.5)


def test_evidence_is_looked_up_by_number():
    result = judged("contradicted", {"c": 0.9, "s": 0.1, "x": 0}, ["S2", "S7", "S2"])
    assert result.evidence == (EVIDENCE.passages[1],)
    assert result.contradiction == pytest.approx(0.9)


def test_support_that_points_to_no_sentence_does_not_count():
    result = judged("supported", {"s": 0.99, "c": 0.01}, ["S0", "S3"])
    assert isinstance(result, Unjudged)
    assert not result.failed


def test_an_explanation_stopped_by_the_grammar_ends_on_a_word():
    result = judged("absent", {"a": 0.9, "s": 0.1}, explanation=("leave\x1b " * 40)[:160])
    assert result.explanation.endswith("leave leave…")
