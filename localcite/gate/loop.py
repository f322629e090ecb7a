"""The repair loop. It hands out requests and takes replies, so only it counts the budget."""

import logging
from dataclasses import dataclass
from typing import Literal

from localcite.case import Case, RiskLevel
from localcite.errors import InputError
from localcite.gate import faults
from localcite.gate.editing import edited
from localcite.gate.fixes import apply_fixes, fixes_to_apply, propose_fixes
from localcite.gate.request import RepairRequest, read_reply
from localcite.report import Authority, Decision, NextStep, Report, Status
from localcite.settings import Settings
from localcite.store.records import Attempt, Contents, Escalation, Fix, Repair, RepairStatus
from localcite.store.records import EscalationReason as Reason
from localcite.verifier import Verifier

logger = logging.getLogger("localcite.gate")

_EXHAUSTED = (Reason.BUDGET_EXHAUSTED, Reason.GENERATOR_GAVE_UP, Reason.NO_GENERATOR)
_EMPTY = "The reply holds no claim. Answer with what the sources state."
_RECOMMENDED = {
    **dict.fromkeys(_EXHAUSTED, "Show only the verified claims, or have a person answer."),
    Reason.NO_ANSWER: "Say that no answer was found, or retrieve other sources.",
    Reason.POISONING: "Have a person inspect the flagged sources and take them out of the index.",
    Reason.UNCERTAIN: "Have a person compare the uncertain claims with their sources.",
    Reason.SIGN_OFF: "Have a person sign the answer off.",
    Reason.BREAKER_OPEN: "Find out why the circuit breaker opened, then reset it.",
}


@dataclass(frozen=True)
class Draft:
    """A version of the answer that has been verified."""

    case: Case
    report: Report
    attempt: int = 0
    changes: tuple[Fix, ...] = ()


class RepairLoop:
    def __init__(
        self, verifier: Verifier, settings: Settings, case: Case, *, has_generator: bool
    ) -> None:
        self._settings = settings
        self._strict = verifier.with_policy(require_citations=True)
        self._has_generator = has_generator
        self._asked = 0
        self._halted: Reason | None = None
        self._attempts: list[Attempt] = []
        self.drafts = [Draft(case, verifier.verify_case(case))]
        """The original first."""
        self._latest = self.drafts[0]
        """The newest draft that claims anything."""

    @property
    def is_over(self) -> bool:
        return _passes(self._latest.report) or self._reason_to_stop() is not None

    def halt(self, reason: Reason) -> None:
        self._halted = reason

    def fix(self) -> None:
        """Apply the fixes that need no model, if the settings allow it."""
        report = self._latest.report
        if self._settings.apply_fixes and not self._halted and (fixes := fixes_to_apply(report)):
            self._try(apply_fixes(report, fixes), "fixes", fixes)

    def next_request(self) -> RepairRequest | None:
        """Spend one attempt, or return None when the loop is over."""
        if self.is_over:
            return None
        case, report = self._latest.case, self._latest.report
        self._asked += 1
        budget = self._settings.max_citation_repair_attempts
        suspect = {source.id for source in report.sources if source.suspect}
        unbacked = (c.text for d in self.drafts for c in d.report.claims if c.hallucination_flag)
        was_empty = self._attempts and self._attempts[-1].errors == [_EMPTY]
        return RepairRequest(
            question=case.question,
            sources=tuple(source for source in case.sources if source.id not in suspect),
            failed_answer=edited(report, {}) if case.claims else case.answer,
            errors=(*faults.errors(report), *([_EMPTY] if was_empty else [])),
            proposed_fixes=tuple(propose_fixes(report)),
            rejected_claims=tuple(dict.fromkeys(unbacked)) if self._asked > 1 else (),
            attempt=self._asked,
            budget=budget,
            max_claims=len(self.drafts[0].report.claims) + budget - self._asked,
            regenerate=report.next_step is not NextStep.REPAIR,
        )

    def accept(self, reply: object) -> None:
        """Take whatever the generator returned or raised."""
        if isinstance(reply, Exception):
            # Its message may quote the prompt, so only the store gets that.
            logger.warning("The repair generator raised %s.", type(reply).__name__)
            self._note("generator", "", f"The generator raised {type(reply).__name__}: {reply}")
        elif not isinstance(reply, str):
            self._note("generator", "", f"The generator returned {type(reply).__name__}, not text.")
        elif (answer := read_reply(reply)) is None:
            self._note("generator", "", f"The generator gave up: {reply}")
            self.halt(Reason.GENERATOR_GAVE_UP)
        elif self._try(answer, "generator", []):
            self.fix()

    def result(self) -> tuple[Contents, bool]:
        """What the repair comes to, and whether a person must decide before it is released."""
        first, draft = self.drafts[0], self._latest
        careful = first.report.risk_level is not RiskLevel.STANDARD
        reason = None if _passes(draft.report) else self._reason_to_stop()
        status = RepairStatus.NOT_NEEDED if draft is first else RepairStatus.REPAIRED
        if reason in _EXHAUSTED:
            draft = max((each for each in self.drafts if each.report.claims), key=_merit)
        answer, report, held = draft.case.answer, draft.report, True

        if _passes(report):
            held = careful and any(_critical(each.report) for each in self.drafts)
            if held:
                reason = Reason.SIGN_OFF
                why = f"At {report.risk_level} risk, a repaired critical failure needs sign-off."
                report = overruled(report, Decision.REVIEW, why)
        elif reason is Reason.NO_ANSWER:
            status, answer, held = RepairStatus.NO_ANSWER, faults.NO_ANSWER, False
        elif reason in _EXHAUSTED and self._settings.on_exhausted == "fallback":
            required = careful or self._settings.require_citations or draft is not first
            answer = faults.fallback(report, citations_required=required)
            status, held = RepairStatus.FALLBACK, careful
        else:
            status = RepairStatus.ESCALATED

        repair = Repair(
            status=status,
            original_answer=first.case.answer,
            attempts=self._attempts,
            changes=list(draft.changes),
            proposed_fixes=propose_fixes(report),
            escalation=self._escalation(reason) if reason else None,
        )
        return Contents(case=draft.case, report=report, answer=answer, repair=repair), held

    def _try(self, answer: str, by: Literal["generator", "fixes"], fixes: list[Fix]) -> bool:
        """Verify a new answer in full, and say whether it became the latest draft."""
        try:
            checked = Case.parse({"answer": answer, "sources": []})
            case = self._latest.case.model_copy(update={"answer": checked.answer, "claims": []})
            report = self._strict.verify_case(case)
        except InputError as error:
            self._note(by, "", f"The reply cannot be verified: {error}" if answer else _EMPTY)
            return False
        draft = Draft(case, report, self._asked, tuple(fixes))
        self.drafts.append(draft)
        if report.abstained or not report.claims:
            self._note(by, answer, _EMPTY)
            return False
        self._latest = draft
        self._attempts.append(
            Attempt(
                number=self._asked,
                by=by,
                answer=answer,
                decision=report.decision,
                errors=[] if _passes(report) else faults.errors(report) or report.reasons,
                changes=fixes,
            )
        )
        return True

    def _note(self, by: Literal["generator", "fixes"], answer: str, error: str) -> None:
        """Record an attempt that gave nothing to verify."""
        error = error[:2_000].encode(errors="replace").decode()
        attempt = Attempt(number=self._asked, by=by, answer=answer, decision=None, errors=[error])
        self._attempts.append(attempt)

    def _reason_to_stop(self) -> Reason | None:
        """Why the latest draft, which does not pass, gets no further attempt."""
        report = self._latest.report
        verdicts = [verdict for claim in report.claims for verdict in claim.verdicts]
        cited = {verdict.citation_id for verdict in verdicts}
        doubted = {each.id for each in report.sources if each.authority_flag is not Authority.OK}
        if any(source.suspect for source in report.sources):
            return Reason.POISONING
        if self._halted:
            return self._halted
        if any(verdict.verification_status is Status.INSUFFICIENT_CONTEXT for verdict in verdicts):
            return Reason.UNCERTAIN
        # Only the original can show that the sources have no answer. A bad reply shows nothing.
        if not self.drafts[0].report.answerable:
            return Reason.NO_ANSWER
        if cited & doubted or not faults.errors(report):
            return Reason.SIGN_OFF
        if not self._has_generator:
            return Reason.NO_GENERATOR
        if self._asked >= self._settings.max_citation_repair_attempts:
            return Reason.BUDGET_EXHAUSTED
        return None

    def _escalation(self, reason: Reason) -> Escalation:
        failed = next(
            draft for draft in reversed(self.drafts) if draft.report.decision is not Decision.PASS
        )
        return Escalation(
            escalation_reason=reason,
            original_query=failed.case.question,
            last_failed_answer=failed.case.answer,
            persistent_validator_error="\n".join(
                faults.errors(failed.report) or failed.report.reasons
            ),
            recommended_fallback_action=_RECOMMENDED[reason],
            sources=failed.case.sources,
            attempts=self._attempts,
        )


def overruled(report: Report, decision: Decision, reason: str) -> Report:
    """The report with the gate's stricter decision in place of the verifier's."""
    reasons = [reason, *report.reasons]
    update = {"decision": decision, "next_step": NextStep.ESCALATE, "reasons": reasons}
    return report.model_copy(update=update)


def _passes(report: Report) -> bool:
    return report.decision is Decision.PASS


def _critical(report: Report) -> bool:
    return report.audit.overall_assessment.critical_failures


def _merit(draft: Draft) -> tuple[int, int]:
    """A later attempt can be worse, so the fallback is made from the draft with most to keep."""
    verified = sum(map(faults.is_verified, draft.report.claims))
    return verified, -len(faults.errors(draft.report))
