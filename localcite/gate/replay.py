"""Judges logged answers again with today's models and policy, and says what changed."""

from localcite.report import Classification, Decision, Report
from localcite.store.records import Contents, Entry, Record
from localcite.verifier import Verifier


class ChangedVerdict(Record):
    claim_text: str
    citation_id: str
    before: Classification | None
    """Null when the claim and source were not paired then."""
    after: Classification | None


class Replay(Record):
    entry: str
    trace_id: str
    decision_before: Decision
    """The verifier's own, before any breaker or sign-off rule."""
    decision_after: Decision
    models_before: dict[str, str]
    models_after: dict[str, str]
    changed_verdicts: list[ChangedVerdict]

    @property
    def changed(self) -> bool:
        return self.decision_before is not self.decision_after or bool(self.changed_verdicts)


def replay(verifier: Verifier, entry: Entry, contents: Contents) -> Replay:
    """Never more lenient than the entry's own risk level and need for citations."""
    then = contents.report
    if entry.facts.get("citations_required"):
        verifier = verifier.with_policy(require_citations=True)
    now = verifier.verify_case(contents.case.model_copy(update={"risk_level": then.risk_level}))
    before, after = _verdicts(then), _verdicts(now)
    return Replay(
        entry=entry.id,
        trace_id=then.id,
        decision_before=entry.facts.get("verifier_decision", then.decision),
        decision_after=now.decision,
        models_before=then.provenance.models,
        models_after=now.provenance.models,
        changed_verdicts=[
            ChangedVerdict(
                claim_text=key[1], citation_id=key[2], before=before.get(key), after=after.get(key)
            )
            for key in before | after
            if before.get(key) != after.get(key)
        ],
    )


def _verdicts(report: Report) -> dict[tuple[int, str, str], Classification]:
    return {
        (claim.start, claim.text, verdict.citation_id): verdict.classification
        for claim in report.claims
        for verdict in claim.verdicts
    }
