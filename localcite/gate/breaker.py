"""The circuit breaker: it opens when scoring or the pipeline fails, and a person closes it."""

from typing import Self

import sqlalchemy as sa

from localcite.errors import InputError
from localcite.report import Report
from localcite.settings.gate import BreakerSettings
from localcite.store import ConflictError, Store
from localcite.store.records import Kind, Record, timestamp
from localcite.store.schema import breakers


class BreakerState(Record):
    pipeline: str
    opened: str | None = None
    """When it opened; null while it is closed."""
    reason: str | None = None
    window: tuple[tuple[int, int], ...] = ()
    """For each recent answer: its citations, and those that could not be scored."""
    low_answers: tuple[int, ...] = ()
    """The number of citations in each of the latest low-trust answers in a row."""

    @property
    def is_open(self) -> bool:
        return self.opened is not None

    def after(self, report: Report, settings: BreakerSettings) -> Self:
        """The state once this answer is counted."""
        if self.is_open or report.abstained:
            return self
        verdicts = [verdict for claim in report.claims for verdict in claim.verdicts]
        window = list(self.window)
        if verdicts:
            window.append((len(verdicts), sum(verdict.scoring_failed for verdict in verdicts)))
        scored = sum(count for count, _ in window)
        while window and scored - window[0][0] >= settings.breaker_window:
            scored -= window.pop(0)[0]
        failed = sum(count for _, count in window)

        low: list[int] = []
        if report.trust.aggregate_trustworthiness_score < settings.breaker_low_trust:
            low = [*self.low_answers, report.audit.overall_assessment.total_citations]
            low = low[-settings.breaker_low_answers :]

        reason = None
        if scored >= settings.breaker_window and failed / scored > settings.breaker_failure_rate:
            reason = f"scoring failed for {failed} of the last {scored} citations"
        elif (
            len(low) == settings.breaker_low_answers and sum(low) >= settings.breaker_low_citations
        ):
            reason = (
                f"trust was under {settings.breaker_low_trust} for {len(low)} answers in a row, "
                f"with {sum(low)} citations"
            )
        opened = timestamp() if reason else None
        return type(self)(
            pipeline=self.pipeline, opened=opened, reason=reason, window=window, low_answers=low
        )


class Breaker:
    """One pipeline's breaker. Its state is in the store, so every process shares it."""

    def __init__(self, store: Store, pipeline: str) -> None:
        self._store = store
        self._pipeline = pipeline

    @classmethod
    def all(cls, store: Store) -> list[BreakerState]:
        """The state of each pipeline that has passed through the gate."""
        query = sa.select(breakers.c.state).order_by(breakers.c.pipeline)
        with store.database.reading() as connection:
            return [BreakerState.model_validate_json(state) for state in connection.scalars(query)]

    def state(self) -> BreakerState:
        query = sa.select(breakers.c.state).where(breakers.c.pipeline == self._pipeline)
        with self._store.database.reading() as connection:
            state = connection.scalar(query)
        if state is None:
            return BreakerState(pipeline=self._pipeline)
        return BreakerState.model_validate_json(state)

    def observe(self, report: Report, settings: BreakerSettings) -> bool:
        """Count an answer, and say whether it was the one that opened the breaker."""
        with self._store.database.writing():
            before = self.state()
            after = before.after(report, settings)
            if after != before:
                self._save(after)
            if opens := after.is_open and not before.is_open:
                self._log("opened", after.reason)
        return opens

    def reset(self, actor: str, reason: str) -> None:
        """Close it and start counting afresh, logging who did so and why."""
        if not actor.strip() or not reason.strip():
            raise InputError("a reset needs a name and a reason")
        with self._store.database.writing():
            if not self.state().is_open:
                raise ConflictError(f"the breaker of pipeline {self._pipeline!r} is not open")
            self._save(BreakerState(pipeline=self._pipeline))
            self._log("reset", reason, actor)

    def _save(self, state: BreakerState) -> None:
        text, mine = state.model_dump_json(), breakers.c.pipeline == self._pipeline
        with self._store.database.writing() as connection:
            if not connection.execute(breakers.update().where(mine).values(state=text)).rowcount:
                connection.execute(breakers.insert().values(pipeline=self._pipeline, state=text))

    def _log(self, event: str, reason: str | None, actor: str | None = None) -> None:
        self._store.chain.append(
            Kind.BREAKER,
            pipeline=self._pipeline,
            actor=actor,
            decision=event,
            facts={"reason": reason},
        )
