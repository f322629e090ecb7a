import pytest
from hypothesis import given
from hypothesis import strategies as st

from localcite.prepass.figures import Conflict, FigureCheck, compare_figures

PLANS = ["Plan: Basic; Monthly price: $19; Seats: 3", "Plan: Pro; Monthly price: $49; Seats: 10"]


@pytest.mark.parametrize(
    ("claimed", "actual"),
    [
        ("67,400,000 dollars", "$67.4 million"),
        ("$2bn", "USD 2,000 million"),
        ("5k", "5,000"),
        ("3m", "3 million"),
        ("3 m", "300 cm"),
        ("€1.234,50", "1,234.50 euros"),
        ("1 200 000", "1.2 million"),
        ("twelve percent", "12%"),
        ("two hundred and fifty", "250"),
        ("two thousand five hundred", "2,500"),
        ("one hundred twenty thousand", "120,000"),
        ("two point five million", "2,500,000"),
        ("half a million", "500,000"),
        ("a dozen", "12"),
        ("twenty-first", "21st"),
        ("0.5 g", "500 mg"),
        ("250 mcg", "0.25 mg"),
        ("5 mg per kg", "5 mg/kg"),
        ("1.5 litres", "1500 mL"),
        ('12"', "12-inch"),
        ("two years", "24 months"),
        ("half an hour", "30 minutes"),
        ("two and a half hours", "150 minutes"),
        ("1½ hours", "90 min"),
        ("1 1/2 inches", "1.5 inches"),
        ("2 TB", "2,000 GB"),
        ("212 °F", "100°C"),
        ("32°F", "0 degrees Celsius"),
        ("minus 5 °C", "−5°C"),
        ("50 basis points", "0.5 percentage points"),
        ("60 miles per hour", "60 mph"),
        ("3 × 10^6", "3 million"),
        ("March 5, 2026", "2026-03-05"),
        ("5th of March 2026", "Mar. 5, 2026"),
        ("25/12/2026", "25 December 2026"),
        ("5. März 2026", "2026年3月5日"),
        ("8 PM", "20:0"),
        ("noon", "12:00 pm"),
        ("5 to 10 percent", "5% to 10%"),
        ("0.5-1 g", "500-1000 mg"),
        ("$5-10 million", "$5,000,000-$10,000,000"),
        # Rounding by under 1%.
        ("85%", "85.19%"),
        ("$67 million", "$67.4 million"),
        ("5 miles", "8 km"),
    ],
)
def test_an_equal_figure_takes_the_spelling_of_the_source(claimed, actual):
    check = compare_figures(f"The result was {claimed} there.", [f"The result was {actual} there."])
    assert check.respelt == f"The result was {actual} there."
    assert check.matched
    assert (check.absent, check.conflict) == ((), None)


@pytest.mark.parametrize(
    ("claimed", "actual", "respelt"),
    [
        ("about 85%", "85.19%", "about 85.19%"),
        ("roughly 1,200", "1,234", "roughly 1,234"),
        ("nearly 100", "98", "98"),
        ("more than twelve", "12", "more than 12"),
        ("two thirds", "66%", "66%"),
    ],
)
def test_a_hedge_allows_rounding(claimed, actual, respelt):
    assert compare_figures(f"It was {claimed}.", [f"It was {actual}."]).respelt == (
        f"It was {respelt}."
    )


@pytest.mark.parametrize(
    ("claimed", "actual"),
    [
        ("more than 85%", "84.9%"),
        ("at least 100", "99.6"),
        ("under $67 million", "$67.4 million"),
        ("100 or more", "99.6"),
        ("exactly 85%", "85.19%"),
        ("nearly 100", "104"),
        ("100%", "99.6%"),
        ("5°C", "-5°C"),
        ("5%", "5 percentage points"),
        ("$5", "€5"),
        ("100 Mb", "100 MB"),
        ("5 mW", "5 MW"),
        ("1,500 mg", "1.500 mg"),
        ("2020", "2019"),
        ("2000", "2,003"),
        ("room 1200", "room 1203"),
        ("93100", "93101"),
        ("5 March 2026", "03/05/2026"),
        ("5 March 2026", "March 2026"),
        ("11 PM", "11:0"),
        ("0.2 to 1 g", "1000 mg"),
        ("five mg", "5 to 10 mg"),
        ("one month", "30 days"),
        ("about 85%", "85.2% here and 84.9% there"),
        ("phase 1/2", "0.5"),
    ],
)
def test_respelling_never_makes_a_doubtful_figure_right(claimed, actual):
    statement = f"The result was {claimed}."
    assert compare_figures(statement, [f"The result was {actual}."]).respelt == statement


@pytest.mark.parametrize(
    ("template", "claimed", "actual"),
    [
        ("The starting dose is {}.", "3 mg", "2.5 mg"),
        ("The maximum daily dose is {}.", "40 g", "40 mg"),
        ("The dose is {}.", "5 mg", "5 mg/kg"),
        ("The dose is {}.", "5 ml", "5 mg"),
        ("Take {} a day.", "up to 6 g", "up to 4 g"),
        ("The usual dose is {}.", "10-30 mg", "10-20 mg"),
        ("Third-quarter revenue was {}.", "$67.4 billion", "$67.4 million"),
        ("A replacement card costs {}.", "$8", "8 euros"),
        ("The rate rose by {}.", "2%", "2 percentage points"),
        ("Unused leave expires on {}.", "30 June", "31 March"),
        ("This agreement expires on the {}.", "5th of May", "6th of May"),
        ("The lease ends on {}.", "May 3, 2026", "2026-03-05"),
        ("The Lisbon office opened in {}.", "2016", "2015"),
        ("The car park opens at {} on weekdays.", "7 a.m.", "6 a.m."),
        ("The pump carries a {} warranty.", "five-year", "one-year"),
        ("The trial enrolled {} patients.", "1,203", "1,208"),
        ("The trial enrolled {} patients.", "over 100", "80"),
        ("The trial enrolled {} patients.", "about 200", "120"),
        ("Operating margin was {}.", "exactly 85%", "85.19%"),
        ("Store the vaccine at {}.", "20°C", "-20°C"),
        ("Die Frist beträgt {} Tage.", "30", "14"),
        ("该工厂于{}年开业。", "2018", "2019"),
    ],
)
def test_another_value_for_the_same_quantity_is_a_conflict(template, claimed, actual):
    check = compare_figures(template.format(claimed), ["Read this first.", template.format(actual)])
    assert check.conflict == Conflict(claimed, actual, 1)


@pytest.mark.parametrize(
    ("statement", "passages", "conflict"),
    [
        (
            "Third-quarter revenue was $97.4 million.",
            ["Third-quarter revenue was $67.4 million, up 12% from a year earlier."],
            ("$97.4 million", "$67.4 million", 0),
        ),
        (
            "The north plant employs 120 people and the south plant 450.",
            ["The north plant employs 450 people and the south plant 120."],
            ("120", "450", 0),
        ),
        ("Revenue was $5m.", ["Revenue was $9m and profit was $5m."], ("$5m", "$9m", 0)),
        ("The Basic plan costs $49 a month.", PLANS, ("$49", "$19", 0)),
        (
            "Adults take 5 mg and children take 10 mg.",
            ["Adults take 10 mg and children take 5 mg."],
            ("5 mg", "10 mg", 0),
        ),
        (
            "The Porto office opened in 2015.",
            ["The Lisbon office opened in 2015 and the Porto office in 2019."],
            ("2015", "2019", 0),
        ),
        (
            "The trial had 40 patients and 60 controls.",
            ["The trial had 60 patients and 40 controls."],
            ("40", "60", 0),
        ),
        ("The Pro plan has 3 seats.", PLANS, ("3", "10", 1)),
        (
            "The Aurora pump carries a five-year warranty.",
            [
                "The Aurora pump was launched in 2018 and carries a one-year warranty.",
                "The Zenith pump carries a five-year warranty.",
            ],
            ("five-year", "one-year", 0),
        ),
        (
            "Full-time staff get 30 days of paid leave a year.",
            ["Full-time staff receive 25 days of paid leave each year."],
            ("30 days", "25 days", 0),
        ),
    ],
)
def test_a_conflict_is_found_among_other_figures(statement, passages, conflict):
    assert compare_figures(statement, passages).conflict == Conflict(*conflict)


@pytest.mark.parametrize(
    ("statement", "passages"),
    [
        ("The notice for interns is 30 days.", ["The notice for directors is 90 days."]),
        ("For interns, the notice is 30 days.", ["For directors, the notice is 90 days."]),
        ("The notice is 30 days.", ["The notice is 90 days, for directors."]),
        ("The notice is 30 days.", ["The notice is 90 days.", "Interns give 30 days of notice."]),
        ("In 2019, revenue was $5m.", ["In 2020, revenue was $6m."]),
        ("Revenue was $5m in 2019.", ["Revenue was $5m in 2020."]),
        ("Revenue was $5m.", ["Year: 2020; Revenue: $6m"]),
        ("Revenue was $5m.", ["Revenue was $4m, later restated to $5m."]),
        ("Revenue was $5m.", ["Revenue was $4m.", "It was then $5m."]),
        ("Revenue was $5.2 million.", ["Revenue: $5,213"]),
        ("Net loss was $5m.", ["Net loss: -$5m"]),
        ("The fee is $8.", ["The fee was $5."]),
        ("The fee is $8.", ["The fee is not $5."]),
        ("The fee is $8.", ["The fee is €7."]),
        ("The fee will be $8.", ["The fee is $5."]),
        ("The dose is 1 g.", ["The dose is 500 mg, twice."]),
        ("The dose is 5 mg.", ["Is the dose 10 mg?"]),
        ("The trial had 100 patients.", ["The trial had 60 patients and 40 controls."]),
        ("The flight takes 90 minutes.", ["The flight takes 1 hour and 30 minutes."]),
        ("The total cost is $30.", ["The cost is $10."]),
        ("Tickets cost $30.", ["Tickets cost $10 each."]),
        ("The fee for students is $3.", ["The fee is $5, and students pay less."]),
        ("Flights to Paris cost $50.", ["Flights from Paris cost $80."]),
        ("The ratio of men to women is 2.", ["The ratio of women to men is 0.5."]),
        ("Tessera owns 40% of Borealis.", ["Borealis owns 10% of Tessera."]),
        ("Sales were $5m and profit $1m in 2019.", ["Sales were $6m and profit $2m in 2020."]),
        ("Eleven days later, he resigned.", ["Two days later, the army moved in."]),
        ("The plant opened before 2020.", ["The plant opened in 2018."]),
        ("The bill was paid by 30 June.", ["The bill was paid on 1 June."]),
        ("The plant employs about 2000 people.", ["The plant employs 1,980 people."]),
        ("The season was 2018–19.", ["The season was 2018-2019."]),
        ("It costs $8.", ["It costs $5."]),
        ("The rate rose by 2%.", ["The rate rose to 7%."]),
        ("The rate rose to 7%.", ["The rate rose from 5% to 7%."]),
        ("The trial enrolled over 100 patients.", ["The trial enrolled 120 patients."]),
        ("The trial enrolled 120 patients.", ["The trial enrolled over 100 patients."]),
        ("The dose is 15 mg.", ["The dose is 10-20 mg."]),
        ("The dose is between 10 and 20 mg.", ["The dose is 15 mg."]),
        ("The dose is about 3 mg.", ["The dose is 2.5 mg."]),
        ("The dose is 10 mg.", ["The dose is 5 mg, or 10 mg in severe cases."]),
        ("The notice period is three months.", ["The notice period is 90 days."]),
        ("The 5 mg tablet is white.", ["The 10 mg tablet is white."]),
        ("Depot 7 was in order.", ["Depot 8 was in order."]),
        ("Plan A costs $5.", ["Plan B costs $8."]),
        ("The lease ends in March 2026.", ["The lease ends on 2026-03-05."]),
        ("The Pro plan costs $49 a month.", PLANS),
        ("The Team plan costs $99 a month.", PLANS),
        ("Bonds returned 4%.", ["Shares and bonds returned 9% and 4%, respectively."]),
        (
            "The south plant employs 120 people and the north plant 450.",
            ["The north plant employs 450 people and the south plant 120."],
        ),
        (
            "The Aurora pump was launched in 2018 and carries a five-year warranty.",
            ["The Zenith pump was launched in 2018 and carries a one-year warranty."],
        ),
    ],
)
def test_a_different_or_doubtful_quantity_is_no_conflict(statement, passages):
    assert compare_figures(statement, passages).conflict is None


@pytest.mark.parametrize(
    "statement",
    [
        "COVID-19 lowers B12.",
        "Use v2.1 or 3.11.4 on 5G.",
        "Call 555-010-2000.",
        "No one may march.",
    ],
)
def test_numbers_inside_names_are_no_figures(statement):
    assert compare_figures(statement, ["It has 19 parts."]) == FigureCheck(statement)


def test_figures_are_counted_as_matched_or_absent():
    check = compare_figures(
        "In March 2026 over 100 staff shared 1,500 desks and $3m.",
        ["On 2026-03-05, 120 staff shared 1.500 desks."],
    )
    assert (check.matched, check.absent) == (3, ("$3m",))


def test_figures_past_the_limit_on_comparisons_are_absent_not_matched():
    text = "5 mg, " * 200
    check = compare_figures(text, [text])
    assert (check.matched, len(check.absent)) == (100, 100)


@given(st.integers(1, 10**9), st.integers(1, 10**9))
def test_two_prices_conflict_unless_they_are_within_one_percent(claimed, actual):
    check = compare_figures(f"The fee is ${claimed:,}.00.", [f"The fee is {actual} dollars."])
    if claimed == actual:
        assert check == FigureCheck(f"The fee is {actual} dollars.", 1)
    elif abs(claimed - actual) >= actual / 100:
        assert check.conflict


FRAGMENTS = st.sampled_from(
    "5 0 12 2019 1,500 .5 ½ one half a million m mg % $ - – / : ; , . ( ) to and between about "
    'over March pm fee is the " ٣ ² İ ſix'.split()
    + [" "] * 12
)


@given(st.lists(FRAGMENTS, max_size=25).map("".join))
def test_a_text_agrees_with_itself(text):
    check = compare_figures(text, [text])
    assert (check.respelt, check.absent, check.conflict) == (text, (), None)
