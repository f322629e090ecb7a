"""Ready-made verifications, for tests of what happens after the verifier."""

from localcite.case import Case
from localcite.report import Report

ACCURATE = "faithful_paraphrase"
UNSUPPORTED = "unsupported_claim"
UNCERTAIN = "verification_uncertain"


def verified(
    trace_id="t",
    answer="Staff get 25 days [1].",
    source="Staff receive 25 days of leave.",
    verdicts=(ACCURATE,),
    decision=None,
    abstained=False,
    **fields,
):
    """A case and its report. An uncertain verdict stands for a failure to score."""
    case = Case.parse({"id": trace_id, "answer": answer, "sources": {"1": source}, **fields})
    accurate = verdicts.count(ACCURATE)
    share = accurate / len(verdicts) if verdicts else 0.0
    claims = [
        {
            "text": answer,
            "start": 0,
            "end": len(answer),
            "support": 0.5,
            "citation_present": True,
            "hallucination_flag": verdict != ACCURATE,
            "citations": [
                {
                    "citation_id": "1",
                    "classification": verdict,
                    "support": 0.5,
                    "support_score": 5 if verdict == ACCURATE else 2,
                    "source_evidence": [{"text": source, "start": 0, "end": len(source)}],
                    "explanation": "",
                    "decided_by": "screen",
                    "scoring_failed": verdict == UNCERTAIN,
                }
            ],
        }
        for verdict in verdicts
    ]
    assessment = {
        "total_citations": len(verdicts),
        "accurate_citations": accurate,
        "inaccurate_citations": len(verdicts) - accurate,
        "accuracy_rate": share,
        "critical_failures": decision == "block",
    }
    report = Report(
        id=case.id,
        metadata=case.metadata,
        decision=decision or ("pass" if share == 1 or abstained else "review"),
        next_step="show",
        reasons=[],
        risk_level="standard",
        abstained=abstained,
        answer=answer,
        claims=claims,
        sources=[
            {"id": "1", "authority_flag": "OK", "contamination_risk": 0, "poisoning_indicators": []}
        ],
        markers=[],
        skipped=[],
        audit={"overall_assessment": assessment, "citation_audit": [], "correction_summary": ""},
        trust={
            "aggregate_trustworthiness_score": share,
            "citation_evaluations": [],
            "overall_flags": [],
        },
        provenance={
            "localcite_version": "0",
            "models": {"screen": "abc"},
            "prompt_hash": None,
            "policy_hash": "p",
            "index_snapshot": case.index_snapshot,
            "seconds": {},
        },
    )
    return case, report


def held(trace_id="t", **fields):
    return verified(trace_id, verdicts=(UNSUPPORTED,), **fields)
