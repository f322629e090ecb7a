import pytest

from tests.claims.splitting import read, split


@pytest.mark.parametrize(
    "answer",
    [
        "Based on the provided passages, the fee is $5 [1].",
        "Additionally, passage 1 also states that the fee is $5.",
        "The report says the **fee** is $5 [sic] [1].",
        'The handbook says: "[T]he fee is $5." [1]',
        "The fee, according to the documents, is $5 [1].",
        "It is important to note that the fee is $5 [1].",
        "1. **Cost**: The fee is $5 [1]",
        "The fee\r\nis $5 [1].",
    ],
)
def test_framing_and_markup_are_removed(answer):
    assert read(answer) == ["The fee is $5. <1>"]


@pytest.mark.parametrize(
    "sentence",
    [
        "Dr. Okafor of Acme Inc. said that the U.S. fee rose on Jan. 5, 2021",
        "The study suggests that the drug works",
        "The report says nothing about fees",
        "Myth: Antibiotics cure colds",
        "Pro plan: Phone help is included",
        "Take approx. 5 mg b.i.d. for max. 3 days",
        "See Fed. R. Civ. P. 12(b)(6) and Smith v. Jones, 12 F.3d 45 (2d Cir. 1999)",
    ],
)
def test_what_could_be_false_is_kept(sentence):
    assert read(f"{sentence} [1].") == [f"{sentence}. <1>"]


@pytest.mark.parametrize(
    ("answer", "first", "second"),
    [
        ("Fees rose [1], and costs fell [2].", "Fees rose", "Costs fell"),
        ("Although fees rose [1], costs fell [2].", "Fees rose", "Costs fell"),
        ("Staff get leave [1] and a car [2].", "Staff get leave", "Staff get a car"),
        ("Zinc cuts pain [1] and aids sleep [2].", "Zinc cuts pain", "Zinc aids sleep"),
        ("You must pay [1] and keep a key [2].", "You must pay", "You must keep a key"),
        ("Rome won in 2015 [1] and Oslo in 2019 [2].", "Rome won in 2015", "Oslo won in 2019"),
        ("Pay was $5 in May [1] and $7 in June [2].", "Pay was $5 in May", "Pay was $7 in June"),
        ("It weighs 3 kg [1] and retails at $4 [2].", "It weighs 3 kg", "It retails at $4"),
        ("Ada [1] says it rose, but Eve [2] says it fell.", "Ada says it rose", "Eve says it fell"),
        ("We use Acme [1], which is in Leeds [2].", "We use Acme", "Acme is in Leeds"),
        ("Passage 1 says fees rose, but passage 2 says fees fell.", "Fees rose", "Fees fell"),
        ("The pump is new [1]. It weighs 5 kg [2].", "The pump is new", "The pump weighs 5 kg"),
        ("Curie was Polish [1]. Her work won [2].", "Curie was Polish", "Curie's work won"),
        ("Acme sold the pump [1]. It is red [2].", "Acme sold the pump", "It is red"),
        ("Oil is cheap [1]. It is wise to buy [2].", "Oil is cheap", "It is wise to buy"),
        (
            "Staff must not:\n- Lie [1]\n- Sell data [2]",
            "Staff must not lie",
            "Staff must not sell data",
        ),
        ("Myths:\n- Tea heals [1]\n- Ice is hot [2]", "Myths: Tea heals", "Myths: Ice is hot"),
        (
            "| Plan | Price | Source |\n|---|--:|---|\n| Basic | $10 [1] | |\n| Pro | $49 | 2 |",
            "Basic: Price is $10",
            "Pro: Price is $49",
        ),
    ],
)
def test_claims_are_completed(answer, first, second):
    assert read(answer) == [f"{first}. <1>", f"{second}. <2>"]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ('"Ada" [1] played the "role" [1] of "Eve" [2].', "Ada played the role of Eve. <1,2>"),
        ("If you are late [1], you pay a fee [2].", "If you are late, you pay a fee. <1,2>"),
        ("Acme, founded in 1990 [1], is big [2].", "Acme, founded in 1990, is big. <1,2>"),
        ("It shut [1] because it cracked [2].", "It shut because it cracked. <1,2>"),
        ("Staff get leave [1] and a car.", "Staff get leave and a car. <1>"),
        ("In 2019 the audit found:\n- Fees rose [1]", "In 2019 the audit found: Fees rose. <1>"),
    ],
)
def test_pieces_that_need_each_other_stay_together(answer, expected):
    assert read(answer) == [expected]


def test_chinese_clauses_and_sentences():
    claims = split("该工厂于2019年关闭[1]，工人获得了赔偿[2]。它很大[3]。").claims
    assert [claim.citation_ids for claim in claims] == [("1",), ("2",), ("3",)]


@pytest.mark.parametrize(
    ("question", "answer", "statement"),
    [
        ("Does unused leave last for ever?", "Yes", "Unused leave lasts for ever."),
        ("Is the fee waived for students?", "No", "The fee is not waived for students."),
        ("Is the drug safe?", "Yes, it is", "The drug is safe."),
        ("Is the drug safe?", "Yes, mice were tested", "The drug is safe. Mice were tested."),
        ("Do students pay the fee?", "Yes, students pay the fee", "Students pay the fee."),
        ("What is the capital of France?", "Paris", "The capital of France is Paris."),
        ("Who discovered radium?", "Marie Curie", "Marie Curie discovered radium."),
        ("How much leave do I get?", "25 days", "How much leave do I get? 25 days."),
    ],
)
def test_short_answers_read_with_the_question(question, answer, statement):
    assert read(f"{answer} [1].", question=question) == [f"{statement} <1>"]


def test_context_is_the_sentence_before():
    assert split("Fees rose [1]. Costs fell [2].").claims[1].context == "Fees rose."


@pytest.mark.parametrize(
    ("answer", "statement"),
    [
        ("Passage 1 falsely states that fees rose.", "The passage falsely states that fees rose."),
        ("Passage 1 clearly states that fees rose.", "Fees rose."),
        ("**Cancelled permanently:** Boats run [1].", "Cancelled permanently: Boats run."),
        ("For contractors: Leave is short [1].", "For contractors: Leave is short."),
        ("## Discontinued\n\nThe ferry is free [1].", "Discontinued: The ferry is free."),
        ("## Contractors\n\nThey get leave [1].", "Contractors get leave."),
        ("**Contractors:** They get leave [1].", "Contractors get leave."),
        ("Contractors:\n- Pay is low [2]\n- They get leave [1]", "Contractors get leave."),
        ("## Basic plan\n\nIt costs $5 [1].", "Basic plan costs $5."),
        ("## Pricing\n\nIt costs $5 [1].", "It costs $5."),
        ("Acme sued Borg [2]. It was founded in 1950 [1].", "Acme or Borg was founded in 1950."),
        ("Acme sued Borg over a patent [2]. It was filed late [1].", "It was filed late."),
        ("One gives the fee as $30 [2], and the other as $50 [1].", "The fee is $50."),
        ("The passage shows that rates fell as pay rose [1].", "Rates fell as pay rose."),
    ],
)
def test_a_statement_keeps_what_narrows_it_and_drops_what_frames_it(answer, statement):
    assert read(answer)[-1] == f"{statement} <1>"


@pytest.mark.parametrize(
    ("reply", "statement"),
    [
        ("Of course.", "The ferry is free for cars."),
        ("Absolutely! Fees rose [1].", "The ferry is free for cars."),
        ("**Certainly**", "The ferry is free for cars."),
        ("Sure, fees fell [1].", "The ferry is free for cars. Fees fell."),
        ("Absolutely not.", "The ferry is not free for cars."),
        ("Sure! Here is what I found:\n- Fees rose [1]", "Fees rose."),
    ],
)
@pytest.mark.parametrize("question", ["Is the ferry free", "Hello. Is the ferry free"])
def test_assent_answers_a_yes_or_no_question(question, reply, statement):
    assert split(reply, question=f"{question} for cars?").claims[0].statement == statement


@pytest.mark.parametrize("question", ["Can you tell me the fee?", "What is the fee?", ""])
def test_assent_to_anything_else_is_a_courtesy(question):
    assert read("Sure! Fees rose [1].", question=question) == ["Fees rose. <1>"]


def test_a_yes_keeps_every_word_of_the_question():
    question = "Are unmuzzled dogs allowed on the ferry?"
    (claim,) = split("Yes, dogs are allowed on the ferry [1].", question=question).claims
    assert claim.statement.startswith("Unmuzzled dogs are allowed on the ferry.")


def test_a_yes_keeps_the_condition_of_the_question():
    question = "If I am late, is the fee waived?"
    assert read("Of course [1].", question=question) == ["If I am late, the fee is waived. <1>"]


@pytest.mark.parametrize(
    ("answer", "statement"),
    [
        ("The limit is 50 seats", "The seat limit on the basic plan is 50 seats"),
        ("The limit is 50 on the pro plan", "The limit is 50 on the pro plan"),
        ("The price is $5", "The price is $5"),
    ],
)
def test_a_bare_subject_is_the_one_the_question_spells_out(answer, statement):
    question = "What is the seat limit on the basic plan?"
    assert read(f"{answer} [1].", question=question) == [f"{statement}. <1>"]
