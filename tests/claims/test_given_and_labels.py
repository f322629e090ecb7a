from localcite import Case
from localcite.claims import split_answer

SOURCES = ["The fee is low."]


def test_a_stray_marker_counts_only_where_a_reader_would_see_it():
    claims = [{"text": "The fee is low [19].", "citation_ids": ["1"]}]
    alone = split_answer(Case.parse({"claims": claims, "sources": SOURCES}))
    shown = Case.parse({"claims": claims, "answer": "Hi! The fee is low [19].", "sources": SOURCES})
    assert alone.claims[0].citation_ids == ("1",)
    assert split_answer(shown).claims[0].citation_ids == ("1", "19")


def test_a_label_before_a_refusal_is_no_claim():
    answer = "Note: The passages do not provide the price."
    assert split_answer(Case.parse({"answer": answer, "sources": SOURCES})).abstained
