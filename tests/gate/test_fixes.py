import pytest

from localcite.case import Case
from localcite.gate.editing import NOT_FOUND, REMOVED
from localcite.gate.faults import NOTHING_LEFT, fallback
from localcite.gate.fixes import apply_fixes, propose_fixes
from tests.gate.answers import INVENTED, LEAVE, MISQUOTE, OFFICE, QUOTE, SOURCES, WRONG_LEAVE


@pytest.fixture
def report_on(remembering):
    def verify(answer, sources=SOURCES, **fields):
        return remembering.verify_case(Case.parse({"answer": answer, "sources": sources, **fields}))

    return verify


@pytest.mark.parametrize(
    ("answer", "kinds", "fixed"),
    [
        (f"{LEAVE} [2].", ["repoint"], f"{LEAVE} [1]."),
        (f"{LEAVE} [9].", ["repoint"], f"{LEAVE} [1]."),
        (f"{LEAVE}. (Source 2)", ["repoint"], f"{LEAVE}. [Source: 1]"),
        (f"{LEAVE}.", ["add"], f"{LEAVE} [Source: 1]."),
        (f"{LEAVE} [1, 2].", ["drop"], f"{LEAVE} [1]."),
        (f"{LEAVE} [2][1].", ["drop"], f"{LEAVE} [1]."),
        (f"According to [2], [3] and [1], {LEAVE}.", ["drop"], f"According to [1], {LEAVE}."),
        (f"{LEAVE} [1] [9].", ["drop"], f"{LEAVE} [1]."),
        (f"{MISQUOTE} [3].", ["restore_quote"], f"{QUOTE} [3]."),
        # The first sentence only borrows the marker, which is right for the second.
        (f"{LEAVE}. {OFFICE} [2].", ["add"], f"{LEAVE} [1]. {OFFICE} [2]."),
        # The first sentence borrows the marker rightly, and must not lose it.
        (f"{LEAVE}. {OFFICE} [1].", ["repoint"], f"{LEAVE} [1]. {OFFICE} [2]."),
        (f"- 😀 {LEAVE} [2]\n- {OFFICE} [1]", ["repoint"] * 2, f"- 😀 {LEAVE} [1]\n- {OFFICE} [2]"),
        (f"Passage 2 says that {LEAVE}.", ["repoint"], f"[Source: 1] says that {LEAVE}."),
        (f"Per [1]:\n- {LEAVE}\n- {OFFICE}", ["add"], f"Per [1]:\n- {LEAVE} [1]\n- {OFFICE} [2]"),
        (f"{LEAVE} {NOT_FOUND}.", ["add"], f"{LEAVE} [Source: 1]."),
        (f"{INVENTED} [2].", [], f"{INVENTED} [2]."),
    ],
)
def test_fixes(report_on, answer, kinds, fixed):
    report = report_on(answer)
    fixes = propose_fixes(report)
    assert [fix.kind for fix in fixes] == kinds
    assert apply_fixes(report, fixes) == fixed


def test_a_source_that_disagrees_is_not_dropped_as_padding(report_on):
    assert propose_fixes(report_on(f"{LEAVE} [1][2].", [f"{LEAVE}.", f"{WRONG_LEAVE}."])) == []


def test_claims_that_came_with_ids_are_given_markers(report_on):
    claims = [{"text": f"{text}.", "citation_ids": ["1"]} for text in (LEAVE, OFFICE)]
    report = report_on("", claims=claims)
    fixed = apply_fixes(report, propose_fixes(report))
    assert fixed == f"{LEAVE} [Source: 1].\n{OFFICE} [Source: 2]."


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (f"{LEAVE} [1, 2].", f"{LEAVE} [1]{NOT_FOUND}."),
        (f"{LEAVE} [9].", f"{LEAVE} {NOT_FOUND}."),
        (f"{LEAVE} [1]. {INVENTED} [9].", f"{LEAVE} [1]. {REMOVED}"),
        (f"{LEAVE} [1]. {MISQUOTE} [3].", f"{LEAVE} [1]. {REMOVED}"),
        (f"{INVENTED}. {OFFICE} [2].", f"{INVENTED} {NOT_FOUND}. {OFFICE} [2]."),
        (f"{LEAVE}. {INVENTED} [1].", f"{LEAVE} [1]. {INVENTED} {NOT_FOUND}."),
        (f"{LEAVE}. {WRONG_LEAVE} [1].", f"{LEAVE} [1]. {REMOVED}"),
        (f"{LEAVE}. {INVENTED}.", f"{LEAVE}. {INVENTED} {NOT_FOUND}."),
        (f"- {WRONG_LEAVE}. [1]\n- {OFFICE}. [2]", f"- {REMOVED}\n- {OFFICE}. [2]"),
        (f"{WRONG_LEAVE} [1].", NOTHING_LEFT),
    ],
)
def test_fallback(report_on, answer, expected):
    assert fallback(report_on(answer), citations_required=False) == expected


def test_a_fallback_marks_an_uncited_claim_when_citations_are_required(report_on):
    assert fallback(report_on(f"{LEAVE}."), citations_required=True) == f"{LEAVE} {NOT_FOUND}."
