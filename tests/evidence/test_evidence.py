import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from localcite import Source
from localcite.evidence import SourceIndex, select_evidence

FILLER = " ".join(f"Depot {n} was inspected and its paperwork was in order." for n in range(60))


def index(text, **fields):
    return SourceIndex(Source(id="s", text=text, **fields))


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        (
            "A sentence that was wrapped\nby a PDF reader, e\ufb03-\nciently.",
            ["A sentence that was wrapped by a PDF reader, efficiently."],
        ),
        ("# Fees\r\n\r\n- **Cards** cost 8 euros", ["Fees.", "Cards cost 8 euros."]),
        ("| Plan | Price |\n|---|---|\n| Pro | $49 |", ["Plan; Price.", "Plan: Pro; Price: $49."]),
        ("A\tB\tC\n1\t2\t3", ["A; B; C.", "A: 1; B: 2; C: 3."]),
        ("Drug | Amoxil\nDose | 500 mg", ["Drug: Amoxil.", "Dose: 500 mg."]),
        ("Nothing means that\nSunday is open.", ["Nothing means that Sunday is open."]),
        ("> 65 years: take 5 mg", ["> 65 years: take 5 mg."]),
        ('{"pro": {"limits": {"seats": 50}}}', ["pro limits: seats: 50."]),
        ('[{"plan": "pro", "has": {"seats": 50}}]', ["plan: pro.", "pro has: seats: 50."]),
        ("<table><tr><th>Plan</th></tr><tr><td>R&amp;D</td></tr></table>", ["Plan.", "Plan: R&D."]),
        (
            '{"name": "Miro", "has": {"OutdoorSeating": false}}',
            ["name: Miro.", "has: Outdoor Seating: no."],
        ),
        ('[{"a": 1, "b": null}, {"a": 2}]', ["a: 1; b: unknown.", "a: 2."]),
    ],
)
def test_how_a_source_is_read(text, readings):
    assert [passage.reading for passage in index(text).passages] == readings


TEXTS = st.lists(
    st.sampled_from(
        [
            "word ",
            "Stop. ",
            "\n",
            "\r\n",
            "|",
            "\t",
            ":",
            "<table>",
            "</table>",
            "<tr>",
            "<td>",
            "好。",
            "x" * 500,
            " " * 500,
        ]
    )
).map("".join)
RECORDS = st.recursive(
    st.none() | st.booleans() | st.integers() | TEXTS | st.text(),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3)
    ),
    max_leaves=6,
).map(json.dumps)


@given(TEXTS | RECORDS)
def test_passages_are_in_order_within_the_text_and_bounded(text):
    position = 0
    for passage in index(text).passages:
        assert position <= passage.start < passage.end <= len(text)
        assert len(passage.reading) <= 1_600
        position = passage.end


@given(TEXTS)
def test_no_word_of_a_source_is_lost(text):
    shown = "".join(text[passage.start : passage.end] for passage in index(text).passages)
    assert shown.count("Stop") == text.count("Stop")


def test_evidence_brings_its_heading_and_neighbour_within_the_budget():
    source = index(
        f"{FILLER}\n# Myths\n## Health\n{FILLER} Antibiotics cure colds. That is wrong. {FILLER}"
    )
    evidence = select_evidence("Antibiotics cure colds.", [source], words=40)
    assert evidence.best[0].reading == "Antibiotics cure colds."
    assert evidence.text.startswith("Myths. Health.")
    assert "That is wrong." in evidence.text
    assert sum(passage.words for passage in evidence.passages) <= 40
    assert not evidence.whole


def test_each_part_of_a_claim_gets_its_passage():
    source = index(f"{'The Lisbon office opened in 2015. ' * 20}{FILLER} Porto followed in 2019.")
    evidence = select_evidence("The Lisbon office opened in 2015, Porto in 2019.", [source], 20)
    assert "Porto followed" in evidence.text


def test_a_short_source_is_read_whole_with_its_title():
    evidence = select_evidence("Unrelated.", [index("It opened in 2015.", title="Lisbon")], 50)
    assert (evidence.text, evidence.whole) == ("Lisbon. It opened in 2015.", True)
