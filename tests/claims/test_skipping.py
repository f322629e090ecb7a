import pytest

from localcite.claims import Reason
from tests.claims.splitting import read, split

REFUSAL = "I can't find that in the documents."


@pytest.mark.parametrize(
    "text",
    [
        "Try contacting HR.",
        "Try rephrasing your question.",
        "Please check the official website for the latest information.",
        "You may want to reach out to your HR team for help with this.",
        "Consult your doctor before taking it.",
    ],
)
def test_a_referral_names_someone_or_something_to_consult(text):
    assert split(f"{REFUSAL} {text}").abstained


@pytest.mark.parametrize(
    "text",
    [
        "Try doubling your insulin dose.",
        "Check your insulin twice a day.",
        "Consult your doctor and double the dose.",
        "Ask the nurse to double the dose.",
        "Ask the captain for a free cabin and for more information.",
        "Contact HR to confirm that you get a car.",
        "If you sail before noon your ticket is refunded so let me know.",
        "Managers relish a car that is not mentioned in the documents.",
    ],
)
def test_advice_after_a_refusal_is_a_claim(text):
    assert read(f"{REFUSAL} {text}") == [f"{text} <>"]


@pytest.mark.parametrize(
    "answer",
    [
        "I cannot confirm the fare since the firm went bankrupt.",
        "I cannot confirm the fare as the firm went bankrupt.",
        "Because the firm went bankrupt, note the following:\n- Fees rose [1]",
        "The firm went bankrupt, so here are the steps:\n- Call us [1]",
        "The sources disagree, but the firm went bankrupt.",
    ],
)
def test_an_assertion_is_cut_from_the_skipped_text_beside_it(answer):
    assert split(answer).claims[0].statement.lower().endswith("the firm went bankrupt.")


@pytest.mark.parametrize("opening", ["If you are late", "Assuming you have a card", "To book"])
def test_a_supposition_in_a_lead_in_is_no_claim(opening):
    assert len(split(f"{opening}, follow these steps:\n- Call us [1]").claims) == 1


@pytest.mark.parametrize(
    "answer",
    [
        "Unfortunately, the sources don't cover this topic.",
        "Overall, based on the passages, it is not possible to answer.",
        "That isn't covered in the material you shared.",
        "The exact price is not specified in the passages.",
        "I cannot answer since the documents do not cover it.",
        "The documents do not list changes since the merger.",
    ],
)
def test_refusals(answer):
    assert split(answer).abstained


@pytest.mark.parametrize(
    "text", ["Here's what I found in the timetable.", "Safe travels!", "Have a good trip!"]
)
def test_courtesies_are_no_claims(text):
    assert read(f"{text} Fees rose [1].") == ["Fees rose. <1>"]


@pytest.mark.parametrize(
    "answer",
    [
        "The sources disagree. The fee is $30 [1].",
        "The fee is $30 [1], but the sources conflict on this.",
        "The fee is $30 [1]. However, the documents contradict each other.",
        "The fee is $30 [1]. The sources differ on whether it is due.",
        "The passages give conflicting figures:\n- The fee is $30 [1]",
    ],
)
def test_a_disclosure_is_skipped(answer):
    assert read(answer) == ["The fee is $30. <1>"]
    assert Reason.DISCLOSURE in {span.reason for span in split(answer).skipped}


@pytest.mark.parametrize(
    "answer",
    [
        "The sources do not disagree.",
        "None of the sources conflict.",
        "The audit found no discrepancies.",
        "The sources disagree with the minister.",
        "The sources disagree on the $30 fee.",
    ],
)
def test_what_is_no_bare_disclosure_is_a_claim(answer):
    assert read(answer) == [f"{answer} <>"]


def test_a_disclosure_alone_does_not_abstain():
    assert not split("The sources disagree.").abstained
