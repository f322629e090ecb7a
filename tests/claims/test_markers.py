import pytest

from localcite.errors import InputError
from tests.claims.splitting import read, split

NAMED = [
    {"id": "docs/a.pdf", "text": "A."},
    {"id": "report", "text": "B.", "title": "Staff Handbook", "url": "https://x.example/h"},
    {"id": "hr_policy_2024", "text": "C."},
    {"id": "pqac-d79ef6fa", "text": "D."},
    {"id": "Sources:15", "text": "E."},
    {"id": "Reports:1", "text": "F."},
]


@pytest.mark.parametrize(
    ("marker", "ids"),
    [
        ("[1]", "1"),
        ("[1][2,3]", "1,2,3"),
        ("[1], [2]", "1,2"),
        ("([1], [3])", "1,3"),
        ("[1; 3]", "1,3"),
        ("[1–3]", "1,2,3"),
        ("[2-4]", "2,3,4"),
        ("[1-900000000]", "1-900000000"),
        ("(Sources 1 and 3)", "1,3"),
        ("(see doc 2, p. 4)", "2"),
        ("(Ref: Passage 3)", "3"),
        ("(2)", "2"),
        ("{2}", "2"),
        ("[doc2]", "2"),
        ("[S2]", "2"),
        ("[ID: ٢]", "2"),
        ("##1$$", "1"),
        ("[1#p2]", "1"),
        ("【1†source】", "1"),
        ("［1］", "1"),
        ("[^1]", "1"),
        (r"\[2\]", "2"),
        ("<sup>[2]</sup>", "2"),
        ("[[1]](https://x.example/a_(b))", "1"),
        ("[[1]]()", "1"),
        ("\ue200cite\ue2021\ue2022\ue201", "1,2"),
        ("[0]", "0"),
        ("[Source 9]", "9"),
        ("[1, 9]", "1,9"),
        ("[Smith, 2020]", "Smith, 2020"),
    ],
)
@pytest.mark.parametrize("form", ["The fee is low {}.", "The fee is low.{}", "The fee is low. {}"])
def test_numbered_markers(form, marker, ids):
    answer = f"{form.format(marker)} The card is free [3]."
    assert read(answer) == [f"The fee is low. <{ids}>", "The card is free. <3>"]


@pytest.mark.parametrize(
    ("marker", "ids"),
    [
        ("[a.pdf]", "docs/a.pdf"),
        ("[a.pdf, p. 3][report]", "docs/a.pdf,report"),
        ("【4:0†a.pdf】", "docs/a.pdf"),
        ("[report#page=2]", "report"),
        ("[REPORT]", "report"),
        ("(Staff Handbook)", "report"),
        ("([x.example](https://x.example/h))", "report"),
        ("<|report|>", "report"),
        ("[Data: Sources (15, 16), Reports (1, +more)]", "Sources:15,Sources:16,Reports:1"),
        ("(pqac-d79ef6fa, pqac-00aa11bb)", "pqac-d79ef6fa,pqac-00aa11bb"),
        ("[hr_policy_2019]", "hr_policy_2019"),
        ("[b.pdf]", "b.pdf"),
        ("[Source: Old Handbook]", "Old Handbook"),
    ],
)
def test_named_markers(marker, ids):
    assert read(f"The fee is low {marker}.", NAMED) == [f"The fee is low. <{ids}>"]


@pytest.mark.parametrize(
    "sentence",
    [
        "The dose is 5 [mg/kg] for adults",
        "The area is 5 m²",
        "Give two (2) doses under section 5(1)",
        "You must (1) register and (2) pay",
        "It was decided in [2019] UKSC 5",
        "Clause [7] covers fees",
        "Values lie in the range [0, 1]",
        "The score was high (45)",
        "The dose rose (from 1 to 3)",
        "The virus is new (COVID-19)",
    ],
)
def test_brackets_that_are_text(sentence):
    assert read(f"{sentence} [1].") == [f"{sentence}. <1>"]


def test_code_and_links_hold_no_markers():
    answer = "Read `rows[0]` in [the portal](https://x.example) [1].\n\n```\nx = buf[7]\n```"
    assert read(answer) == ["Read rows[0] in the portal. <1>"]


def test_a_footnote_cites_the_source_its_definition_names():
    assert read("The fee is low.[^x]\n\n[^x]: docs/a.pdf", NAMED) == [
        "The fee is low. <docs/a.pdf>"
    ]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("Fees are low. Cards are free [1]. Loans are dear.", ["~1", "1", ""]),
        ("Fees are low.\n\nCards are free [1].", ["", "1"]),
        ("Fees are low [CITATION NOT FOUND]. Cards are free [1].", ["", "1"]),
        ("Passage 1 says fees are low. Cards are free. [2] says loans are dear.", ["1", "~1", "2"]),
        ("Fees are low, as stated in passage 2. Cards are free.", ["2", ""]),
        ("[1] Fees are low. Cards are free. [2] Loans are dear.", ["1", "~1", "2"]),
        ("According to [2]:\n- Fees are low.\n- Cards are free [1].", ["~2", "1"]),
        ("According to [2]:\n\n| Plan | Fee |\n|---|---|\n| Pro | $5 |", ["~2"]),
        ("According to [2]:\n- Cards:\n  - Fees are low.", ["~2"]),
        ("While passage 1 says fees are low, passage 2 says fees are high.", ["1", "2"]),
        ("According to [9]:\n- Fees are low [1].", ["9", "1"]),
        ("- Fees are low.\n- Cards are free [1].", ["", "1"]),
        ("Fees are low.\n\n(Passage 2)", ["2"]),
        ("Fees are low.\n\nCards are free.\n\nSources: [1], [2]", ["~1,2", "~1,2"]),
        ("Fees are low.\n\nSources: [1], [9]", ["1,9"]),
    ],
)
def test_reach_of_a_marker(answer, expected):
    assert [claim.rpartition("<")[2][:-1] for claim in read(answer)] == expected


@pytest.mark.parametrize(
    ("answer", "limit"),
    [("- Fees are low\n" * 2001, "2,000 claims"), ("Fees are low " + "[1-3]" * 3400, "citations")],
    ids=["claims", "citations"],
)
def test_limits(answer, limit):
    with pytest.raises(InputError, match=limit):
        split(answer)


@pytest.mark.parametrize(
    ("marker", "ids"),
    [
        ("(Reid, 2021)", ("Reid, 2021",)),
        ("(Munro, 2019; Reid and Lee, 2021)", ("Munro, 2019", "Reid and Lee, 2021")),
        ("(Munro 2019)", ("Munro, 2019",)),
        ("(Munro, 2019, p. 4)", ("Munro, 2019",)),
        ("(March 2021)", ()),
    ],
)
def test_author_and_year_cite_where_the_ids_have_that_shape(marker, ids):
    assert split(f"Fees rose {marker}.", {"Munro, 2019": "A."}).claims[0].citation_ids == ids


def test_author_and_year_are_text_among_other_ids():
    assert read("Fees rose (Reid, 2021) [1].") == ["Fees rose (Reid, 2021). <1>"]
