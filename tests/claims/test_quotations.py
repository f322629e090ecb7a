import pytest

from tests.claims.splitting import split


def quotations(answer, **fields):
    return [span.text for claim in split(answer, **fields).claims for span in claim.quotations]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ('The CEO said "no layoffs" [1].', ["no layoffs"]),
        ('"We are done," she said [1].', ["We are done,"]),
        ("The deal “was made in bad faith” [1].", ["was made in bad faith"]),
        ("The deal « was made in bad faith » [1].", ["was made in bad faith"]),
        ("It says 'the tenants' rent isn't due' [1].", ["the tenants' rent isn't due"]),
        ('It says "the 12" pipe is old" [1].', ['the 12" pipe is old']),
        ('It says "the "free" plan is dear" [1].', ['the "free" plan is dear']),
        ('It says: "Fees rose. Costs fell." [1]', ["Fees rose. Costs fell."]),
        ('He said "fees rose [1] and costs fell" [2].', ["fees rose", "and costs fell"]),
        ("He wrote:\n\n> Fees rose. [1]", ["Fees rose."]),
        ('> "Fees rose." [1]\n> — Judge Lee', ["Fees rose."]),
        ("> Fees rose.\n> — Judge Lee [1]", ["Fees rose."]),
        ("他说：“我们将重新开放工厂”[1]。", ["我们将重新开放工厂"]),
    ],
)
def test_quotations(answer, expected):
    assert quotations(answer) == expected


@pytest.mark.parametrize(
    "answer",
    [
        'She wrote the book "The Rise and Fall of the Roman Empire" [1].',
        'A rule called "use it or lose it by March" applies [1].',
        'The report says the "free" plan costs $5 [1].',
        'Click "Save and close the current file" [1].',
        'The memo does not say "staff may leave when they like" [1].',
        'On "the rules for carrying over leave", see HR [1].',
        "The tenants' deposit wasn't the landlord's to keep [1].",
        'The 12" pipe is wider than the old 10" pipe [1].',
        "> **Note:** fees may change at any time [1].",
    ],
)
def test_quoted_text_that_is_no_quotation(answer):
    assert quotations(answer, question="What are the rules for carrying over leave?") == []


def test_a_block_quote_owns_the_marker_of_its_lead_in():
    (claim,) = split("The court wrote [1]:\n> Fees rose.\n> Costs fell.").claims
    assert (claim.citation_ids, claim.borrowed) == (("1",), False)
