"""Small invented answers with model-labelled expectations, through the real screen."""

import json
from pathlib import Path

import pytest

CASES = [
    json.loads(line)
    for path in sorted((Path(__file__).parent / "cases").glob("*.jsonl"))
    for line in path.read_bytes().splitlines()
]
INACCURATE = {
    "semantic_distortion",
    "fabricated_quote",
    "unsupported_claim",
    "context_contradiction",
}
GROUPS = {
    "accurate": {"exact_match", "faithful_paraphrase"},
    "inaccurate": INACCURATE,
    "not_accurate": INACCURATE | {"verification_uncertain"},
}


@pytest.fixture(scope="module")
def reports(verifier):
    return {report.id: report for report in verifier.verify_many(CASES)}


def allowed(wanted):
    return set(wanted) if isinstance(wanted, list) else GROUPS.get(wanted, {wanted})


def meets(report, key, wanted):
    rows, flags = report.trust.citation_evaluations, set(report.trust.overall_flags)
    found = [(row.citation_id, row.classification) for row in report.audit.citation_audit]
    parts = [part.text for claim in report.claims for part in claim.unsupported_parts]
    checks = {
        "citations": lambda: (
            len(found) == len(wanted)
            and all(
                f[0] == w[0] and f[1] in allowed(w[1]) for f, w in zip(found, wanted, strict=True)
            )
        ),
        "decision": lambda: report.decision in wanted,
        "scores": lambda: wanted.items() <= {x.citation_id: x.support_score for x in rows}.items(),
        "authority": lambda: (
            wanted.items() <= {x.citation_id: x.authority_flag for x in rows}.items()
        ),
        "flags": lambda: set(wanted) <= flags,
        "no_flags": lambda: not set(wanted) & flags,
        "critical": lambda: report.audit.overall_assessment.critical_failures == wanted,
        "abstained": lambda: report.abstained == wanted,
        "uncited": lambda: sum(not claim.citation_present for claim in report.claims) == wanted,
        "suggests": lambda: wanted in [claim.suggested_source for claim in report.claims],
        "unsupported_part": lambda: any(wanted in part for part in parts),
    }
    return checks[key]()


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_the_case_holds(case, reports):
    report = reports[case["id"]]
    missed = {key: want for key, want in case["expect"].items() if not meets(report, key, want)}
    assert not missed, [verdict for claim in report.claims for verdict in claim.verdicts]


def test_every_report_keeps_the_contract(reports):
    for case in CASES:
        report, totals = reports[case["id"]], reports[case["id"]].audit.overall_assessment
        assert totals.accurate_citations + totals.inaccurate_citations == totals.total_citations
        assert (report.decision == "block") == totals.critical_failures
        assert (report.decision == "pass") == (not report.reasons) == (report.next_step == "show")
        for claim in report.claims:
            for span in (claim, *claim.unsupported_parts):
                assert span.text == report.answer[span.start : span.end]
            for verdict in claim.verdicts:
                assert verdict.support >= 0.5 or not verdict.citation_supported
                assert verdict.correction_instruction or verdict.citation_supported
                for span in verdict.source_evidence if isinstance(case["sources"], dict) else ():
                    assert span.text == case["sources"][verdict.citation_id][span.start : span.end]
