import pytest

from localcite import Case, InputError
from localcite.case import MAX_ANSWER_CHARACTERS, MAX_METADATA_DEPTH, MAX_SOURCES


def nested(depth):
    value = 1
    for _ in range(depth):
        value = [value]
    return value


@pytest.mark.parametrize(
    "sources",
    [
        {"1": "one", "2": "two"},
        {1: "one", 2: {"id": "chunk-9", "text": "two"}},
        ["one", "two"],
        [{"id": 1, "text": "one", "title": None}, {"text": "two"}],
    ],
)
def test_each_shape_of_sources_reads_alike(sources):
    case = Case.parse({"answer": "a", "sources": sources})
    assert [(source.id, source.text) for source in case.sources] == [("1", "one"), ("2", "two")]


def test_chunks_that_share_an_id_are_one_source_with_every_title():
    chunks = [{"id": "a", "text": "x", "title": "T"}, {"id": "a", "text": "y", "title": "U"}]
    [source] = Case.parse({"answer": "a", "sources": chunks}).sources
    assert (source.text, source.title) == ("# T\nx\n\n# U\ny", None)


def test_claims_alone_make_the_answer():
    case = Case.parse({"claims": [{"text": "A."}, {"text": "B."}], "sources": []})
    assert case.answer == "A.\nB."


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"answer": " "}, "answer: give a non-empty answer"),
        ({"answer": "x" * (MAX_ANSWER_CHARACTERS + 1)}, "answer: .* at most 200000"),
        ({"sources": None}, "sources: Field required"),
        ({"sources": "text"}, "sources: expected a map"),
        ({"sources": [7]}, "source 1 must be a text or an object"),
        ({"sources": [{"id": "a"}]}, r"sources\[0\].text: Field required"),
        ({"sources": ["x"] * (MAX_SOURCES + 1)}, "sources: .* at most 2000"),
        ({"claims": [{"text": " "}]}, r"claims\[0\].text"),
        ({"risk_level": "low"}, "risk_level"),
        ({"metadata": nested(MAX_METADATA_DEPTH + 1)}, "metadata: nested deeper"),
        ({"metadata": {"cut": "\ud83d"}}, "metadata: holds half"),
    ],
)
def test_a_bad_record_names_its_field(change, message):
    with pytest.raises(InputError, match=message):
        Case.parse({"answer": "a", "sources": ["s"]} | change)
