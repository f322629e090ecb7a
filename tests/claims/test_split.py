import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from localcite.errors import InputError
from tests.claims.splitting import read, split

PIECES = [
    *"[]()\"'“”*_`|>#-:;,.!?。\\\0\1\2",
    *["\n", "\n\n", "\r\n", " ", " ", "    ", "- ", "1. ", "> ", "## ", "```\n", "|---|---|\n"],
    *["[1]", " [2]", " [9]", "[^1]: ", "(Passage 2)", "passage 1 says ", "Sources:", "[a](b)"],
    *[
        "Fees are low",
        "It is free",
        ", and ",
        " and a car",
        "He said ",
        "Yes",
        "Sure!",
        "40%",
        "😀",
    ],
    *["I don't know", "Here are the steps:", "| a | b |\n", "关闭", "[CITATION NOT FOUND]"],
]
answers = st.lists(st.sampled_from(PIECES), min_size=1, max_size=25).map("".join).filter(str.strip)


def assert_accounted_for(answer, result):
    spans = [claim.span for claim in result.claims]
    quotations = [span for claim in result.claims for span in claim.quotations]
    for span in (*spans, *quotations, *result.markers, *result.skipped):
        assert span.text
        assert span.text == answer[span.start : span.end]

    def positions(group):
        return [at for span in group for at in range(span.start, span.end)]

    apart = positions(spans + result.skipped)
    assert len(apart) == len(set(apart))
    covered = {*apart, *positions(result.markers)}
    assert all(at in covered or character.isspace() for at, character in enumerate(answer))
    assert not set(positions(quotations)) & set(positions(result.markers))
    assert all(claim.statement for claim in result.claims)
    cited = {source_id for claim in result.claims for source_id in claim.citation_ids}
    assert "9" in cited or not any("9" in marker.citation_ids for marker in result.markers)


@settings(max_examples=300)
@given(answers)
def test_every_character_is_accounted_for(answer):
    assert_accounted_for(answer, split(answer, question="Is the fee low?"))


@settings(max_examples=150)
@given(st.text(" .\n-"), answers, answers)
def test_a_given_claim_yields_exactly_one_entry(gap, text, rest):
    answer = f"{text}{gap}{rest}"
    result = split(answer, claims=[{"text": text, "citation_ids": ["1"]}])
    assert [claim.span.text for claim in result.claims if claim.given] == [text.strip()]
    assert_accounted_for(answer, result)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Sure, happy to help!", "pleasantry"),
        ("Let me know if you have any other questions.", "pleasantry"),
        ("The passages do not say how bonuses work.", "refusal"),
        ("Best regards,\nHR bot", "pleasantry"),
        ("Would you like to know more?", "question"),
        ("## How leave is calculated", "heading"),
        ("```\nx = 1\n```", "code"),
        ("Sources:\n[1] Staff handbook, 2024 edition", "reference list"),
        ("**References**\n1. Lee, J. (2020). Exercise reduces pain. BMJ.", "reference list"),
        ("[^1]: Staff handbook, section 4.", "reference list"),
    ],
)
def test_skipped_text(text, reason):
    result = split(f"Fees are low [1].\n\n{text}")
    assert [claim.span.text for claim in result.claims] == ["Fees are low [1]."]
    assert {span.reason for span in result.skipped} - {"markup"} == {reason}


@pytest.mark.parametrize(
    "answer",
    [
        "Sure, all managers get a car.",
        "The documents do not say, but all managers get a car.",
        "I can't find the fee, it is probably a car.",
        "Let me know if you need more; all managers get a car.",
        "Did you know that all managers get a car?",
        "The passages do not mention a car [1].",
        "We cannot provide a car.",
        "I don't know the amount and managers get a car.",
        "The materials do not contain car paint.",
        "## All managers get a car",
        "All managers get a car:\n- Fees are low [1].",
        "Sources:\nManagers also relish a brand new car.",
        "Sources:\n- A car [2]",
        "    All managers get a car.",
        "```\nAll managers get a car.",
    ],
)
def test_no_assertion_hides_in_skipped_text(answer):
    assert any("car" in claim.statement for claim in split(answer).claims)


@pytest.mark.parametrize(
    ("answer", "abstained"),
    [
        ("I'm sorry, but the provided documents do not say how bonuses are paid.", True),
        ("Unable to answer based on given passages.", True),
        ("I couldn't find that in the sources. Please contact HR.", True),
        ("There isn't enough information to answer.", True),
        ("The answer is not in the documents.", True),
        ("The documents do not say how fees and bonuses are paid.", True),
        ("The handbook does not say how bonuses are paid.", True),
        ("Thanks! Is there anything else?", True),
        ("I cannot answer that. Managers get a car.", False),
        ("Sure! Here it is:\n```\nx = 1\n```", False),
        ("## Leave", False),
        ("Why?", False),
    ],
)
def test_abstention(answer, abstained):
    assert split(answer).abstained is abstained


def test_given_claims_are_whole_and_hide_nothing():
    claims = [{"text": "Fees rose. Costs fell", "citation_ids": ["[1]"]}]
    assert read("Fees rose. Costs fell by half. Cards are free [2].", claims=claims) == [
        "Fees rose. Costs fell. <1>",
        "Costs fell by half. <~1>",
        "Cards are free. <2>",
    ]


def test_a_given_claim_leans_on_its_context():
    claims = [{"text": "It costs $5.", "citation_ids": ["x"], "context": "The pump is new [1]."}]
    assert read("", claims=claims) == ["The pump costs $5. <x>"]


@pytest.mark.parametrize("second", ["Loans are dear.", "Fees rose."])
def test_given_claims_must_be_found_in_order(second):
    with pytest.raises(InputError, match=r"claims\[1\]"):
        split("Fees rose. Costs fell.", claims=[{"text": "Costs fell."}, {"text": second}])
