import pytest
from hypothesis import given
from hypothesis import strategies as st

from localcite.prepass.quotes import QuoteCheck, QuoteFinder, QuoteMatch

RULING = (
    "The tribunal held that the landlord was not entitled to keep the deposit, "
    "because the damage was ordinary wear and tear."
)
AUDIT = "The controls, which were redesigned in 2019, operated effectively throughout the year."
FILLER = "Minutes of the previous meeting were read and approved by those present. " * 40


def check(quote, source):
    """Check against the source alone and deep in a longer one, which must not change the result."""
    alone = QuoteFinder(source).check(quote)
    buried = QuoteFinder(f"{FILLER}\n\n{source}\n\n{FILLER}").check(quote)
    assert buried.match is alone.match
    return alone


@pytest.mark.parametrize(
    ("quote", "source"),
    [
        ("was not entitled to keep the deposit", RULING),
        ("The Landlord was NOT entitled.", RULING),
        ("the deposit because the damage", RULING),
        ("it's the buyer's risk - not ours", "It’s the buyer’s risk — not ours."),
        ("a significant effect on efficiency", "a signiﬁcant eﬀect on\u00a0eﬃ-\nciency"),
        ("efficiency", "the effi\u00adciency of it"),
        ("long-term care by e-mail", "long-\nterm care by email"),
        ("full time staff in the US", "Full-time staff in the U.S. get more."),
        ("the café on the Straße", "the cafe\u0301 on the STRASSE"),
        ("cooled to -5°C in 1000 steps", "cooled to −5 °C in 1,000 steps"),
        ("take 5 mg daily", "Take 5mg daily."),
        ("the city is large and old", "The city[3] is **large** [4, 5] and <b>old</b>."),
        (
            "see the guide for research & more",
            "See [the guide](https://a.test/b) for research and more",
        ),
        ("toxic to fish", "It is non-toxic to fish eggs but toxic to fish."),
        ("wait... what [sic] now", "He wrote: wait... what [sic] now"),
        ("该工厂于2019年开业", "据报道，该工厂于２０１９年开业。"),
        ("该工厂……开业", "该工厂于去年春天开业。"),
        ("यह दवा सुरक्षित है", "डॉक्टर ने कहा यह दवा सुरक्षित है।"),
        ("about 1,200,000 people", "about 1\u202f200\u202f000 people"),
        (
            "what it's like in the U.S. Senate",
            "Tell us what it's like in the U.S. Senate and its halls.",
        ),
        # Marked omissions.
        ("the controls … operated effectively", AUDIT),
        ("the controls . . . operated [...] throughout the year", AUDIT),
        ("... operated effectively (…) the year....", AUDIT),
        ("the landlord was not entitled ... because the damage was ordinary", RULING),
        # Bracketed edits.
        ("we kept [the tenant]'s deposit", "We kept his deposit."),
        ("[É]tat de droit", "un état de droit"),
        ("[t]he controls, which were redesigned", AUDIT),
        ("operat[e] effectively throughout the year", AUDIT),
        ("operated effectively [sic] throughout the year [emphasis added]", AUDIT),
        ("[The controls] operated effectively", AUDIT),
        ("we told [the tenant] to leave", "We told him to leave."),
        ("we told [Acme] to pay", "We told the Company to pay."),
        ("the deposit [of the tenant], because the damage", RULING),
        ("the landlord [is not] entitled to keep", RULING),
        ("sales rose [in 2019] by a third", "2019 review. Sales rose that year by a third."),
    ],
)
def test_typography_and_marked_edits_leave_a_quotation_exact(quote, source):
    result = check(quote, source)
    assert (result.match, result.difference) == (QuoteMatch.EXACT, "")


@pytest.mark.parametrize(
    ("quote", "source"),
    [
        (
            "are likely to fail and pose risks to homes",
            "are likely to fail and to pose a risk to homes",
        ),
        ("landlord was not entitled to keep a deposit", RULING),
        ("the tribunal held the landlord was not entitled", RULING),
        ("the landlord wasn't entitled to keep", RULING),
        ("operates effectively throughout the year", AUDIT),
        ("the controls … operate effectively", AUDIT),
        ("so the company stops a study", "so companies stopped the study"),
        ("the barriers pose risks", "We think barriers pose a risk."),
        ("the company stops its studies", "The companies stopped its study."),
        ("it rose by twelve percent in the year", "It rose by 12% in the year."),
        ("we organize by color here", "We organise by colour here."),
    ],
)
def test_a_slip_of_grammar_is_inflected(quote, source):
    result = check(quote, source)
    assert result.match is QuoteMatch.INFLECTED
    assert result.difference


@pytest.mark.parametrize(
    ("quote", "source", "difference"),
    [
        ("the landlord was entitled to keep the deposit", RULING, 'leaves out "not"'),
        ("the landlord was ... entitled to keep", RULING, 'leaves out "not"'),
        ("... entitled to keep the deposit", RULING, 'leaves out "not"'),
        (
            "the controls operated effectively throughout",
            AUDIT,
            'out "which were redesigned in 2019"',
        ),
        ("operated very effectively throughout the year", AUDIT, 'adds "very"'),
        ("revenue rose by 21%", "Revenue rose by 12%.", 'has "21%" where the source has "12%"'),
        (
            "assets of 4.2 billion",
            "assets of 4.2 million",
            '"billion" where the source has "million"',
        ),
        ("safe for use in pregnancy", "It is unsafe for use in pregnancy.", '"unsafe"'),
        ("toxic to fish", "It is non-toxic to fish.", '"non"'),
        ("the drink is sugar", "The drink is sugar-free.", '"free"'),
        ("the supplier can", "The supplier can't.", "n't"),
        ("the supplier can", "The supplier cannot.", '"not"'),
        ("5 mg twice a day", "Take 25 mg twice a day.", '"25"'),
        ("5 mg twice a day", "Take 2.5 mg twice a day.", '"2.5"'),
        ("5 mg twice a day", "Take .5 mg twice a day.", '".5"'),
        ("20 mg twice a day", "Take 10-20 mg twice a day.", '"10"'),
        ("five days of leave", "You get twenty-five days of leave.", '"twenty"'),
        ("the dose is 5 mg", "The dose is 5 mg/kg.", '"kg"'),
        ("a fine of $4", "a fine of $4 million", '"million"'),
        ("a fine of $400", "a fine of €400", '"€"'),
        ("growth was 3% last year", "Growth was -3% last year.", '"-3%"'),
        ("the count was 102 per litre", "The count was 10² per litre.", '"10²"'),
        ("the dose is 1.000 mg", "The dose is 1,000 mg.", '"1,000"'),
        ("with p > 0.05 overall", "with p < 0.05 overall", '"<"'),
        ("the rate rose 5% last year", "The rate rose to 5% last year.", '"to"'),
        ("the supplier must end the contract", "The supplier may end the contract.", '"may"'),
        ("it was noted in the file", "It was not in the file.", '"not"'),
        ("a significant effect on sleep", "It had no significant effect on sleep.", '"no"'),
        ("a few patients recovered fully", "Then few patients recovered fully.", 'adds "a"'),
        ("they worked hard at it", "They worked hardly at it.", '"hardly"'),
        ("a notable result was shown", "a no table result was shown", '"no table"'),
        ("signed by Mr Roberts today", "signed by Mr Robert today", '"Robert"'),
        ("lacks vitamin A in winter", "lacks vitamin in winter", 'adds "A"'),
        ("drugs cause harm to children", "drugs that cause harm to children", '"that"'),
        ("安全可靠", "该产品不安全可靠。", '"不"'),
        ("该工厂于2018年开业", "该工厂于2019年开业。", '"2019"'),
        ("200 people attended it", "1 200 people attended it", '"1"'),
        ("proper use of funds", "an im-\nproper use of funds", '"im"'),
        # Edits that change the meaning.
        ("the drug is [safe] in pregnancy", "The drug is unsafe in pregnancy.", '"unsafe"'),
        ("[safe] in late pregnancy", "The drug is unsafe in late pregnancy.", "unsafe"),
        ("the landlord [was] entitled to keep the deposit", RULING, '"was not"'),
        ("[was] entitled to keep the deposit", RULING, '"not"'),
        ("the damage was [not] ordinary wear and tear", RULING, 'adds "not"'),
        ("[never] operated effectively throughout", AUDIT, 'adds "never"'),
        ("operated [in]effectively throughout the year", AUDIT, '"effectively"'),
        ("revenue rose by [21]% on the year", "Revenue rose by 12% on the year.", '"12"'),
        ("[5] mg twice a day", "Take 25 mg twice a day.", "25"),
        ("revenue rose [by 40%] on the year", "Revenue rose on the year.", 'adds "by 40%"'),
        ("the supplier [must] end it", "The supplier may end it.", '"may"'),
        ("the drugs ... cause harm", "The drugs may cause harm.", '"may"'),
        ("signed by [Jones] last week", "signed by Smith last week", '"Smith"'),
        ("revenue rose ... 40%", "Revenue rose 4% and costs rose 40%.", "4%"),
        ("a fund of 4 ... dollars", "a fund of 4 million dollars", '"million"'),
        ("operated effectively throughout ... redesigned", AUDIT, '"redesigned"'),
        (
            "the valve passed inspection ... safely",
            f"The valve passed inspection. {FILLER} safely",
            "safely",
        ),
    ],
    ids=lambda value: value[:30],
)
def test_a_changed_quotation_is_altered_and_the_change_is_named(quote, source, difference):
    result = check(quote, source)
    assert result.match is QuoteMatch.ALTERED
    assert difference in result.difference
    assert QuoteFinder(source).verbatim(quote) is None


@pytest.mark.parametrize(
    ("quote", "source"),
    [
        ("acted in flagrant bad faith throughout", RULING),
        ("The valve passed and needs no further maintenance for ten years", "The valve passed"),
        ("safe", "unsafe"),
        ("anything", ""),
        ("", RULING),
        ("... [all of it] …", RULING),
    ],
)
def test_an_invented_quotation_is_absent(quote, source):
    assert check(quote, source) == QuoteCheck(QuoteMatch.ABSENT)


def test_the_span_holds_the_true_words_at_their_original_offsets():
    source = f"İ ß ﬁ 😀 {FILLER}Net revenue rose by 12% on the year, it said."
    span = QuoteFinder(source).check("net revenue rose by 21% on the year").span
    assert span.text == source[span.start : span.end] == "Net revenue rose by 12% on the year"


def test_the_right_one_of_many_similar_passages_is_found():
    source = " ".join(f"Depot {n} was inspected in week {n + 1} and passed." for n in range(3000))
    finder = QuoteFinder(source)
    assert finder.check("Depot 2900 ... and passed").match is QuoteMatch.EXACT
    result = finder.check("Depot 2900 was inspected in the week 2901 and passed")
    assert (result.match, result.span.text[:10]) == (QuoteMatch.INFLECTED, "Depot 2900")


def test_verbatim_allows_typography_but_no_edits():
    finder = QuoteFinder(AUDIT)
    assert finder.verbatim("Operated effectively, throughout the year.").text == (
        "operated effectively throughout the year"
    )
    assert finder.verbatim("The controls … operated effectively") is None
    assert finder.verbatim("operates effectively") is None


WORDS = st.lists(
    st.sampled_from(f"{RULING} {AUDIT} Café ﬁne 5% $4".split()), min_size=1, max_size=150
)


@given(WORDS, st.data())
def test_any_run_of_whole_words_is_exact_until_a_negation_is_slipped_in(words, data):
    start = data.draw(st.integers(0, len(words) - 1))
    run = words[start : data.draw(st.integers(start + 1, len(words)))]
    finder = QuoteFinder(" ".join(words))
    assert finder.check(" ".join(run).upper()).match is QuoteMatch.EXACT
    run.insert(
        data.draw(st.integers(0, len(run))), data.draw(st.sampled_from(["never", "[never]"]))
    )
    assert finder.check(" ".join(run)).match in (QuoteMatch.ALTERED, QuoteMatch.ABSENT)


NOISE = st.lists(st.sampled_from([*"ab5[].…-'² \n不\u00ad\u0301ʼ", "not", "the", " "])).map("".join)


@given(NOISE, NOISE)
def test_a_span_is_always_cut_from_the_source(quote, source):
    result = QuoteFinder(source).check(quote)
    assert (result.span is None) == (result.match is QuoteMatch.ABSENT)
    assert not result.span or result.span.text == source[result.span.start : result.span.end]
