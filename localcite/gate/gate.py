"""The gate: verifies or repairs an answer, logs it, and says whether it may be shown."""

import asyncio
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Self

from localcite.case import Case
from localcite.errors import InputError
from localcite.gate import generators
from localcite.gate.breaker import Breaker
from localcite.gate.generators import Generator
from localcite.gate.ledger import Ledger, Request, Result
from localcite.gate.loop import RepairLoop
from localcite.gate.model_generator import ModelGenerator
from localcite.gate.outcome import Outcome, Standing
from localcite.report import Decision, Rejected, Report
from localcite.settings import Settings
from localcite.settings.gate import GateSettings
from localcite.store import Store
from localcite.store.records import Contents, EscalationReason, Kind
from localcite.verifier import Verifier


class Gate:
    """Safe to share between threads. Nothing is returned before it is in the audit log.

    Args:
        verifier: A `Verifier` whose loaded models to share, or `Settings`.
        generator: Corrects answers: a function, sync or async, from a `RepairRequest` to text.
            Default: the configured local model, if any.
        store: An open `Store` to share, or a path or URL.
        unique_ids: Treat a repeated trace id as a retry, and refuse it with other content.
        **settings: Any setting, such as `pipeline="support"` or `shadow=True`.
    """

    def __init__(
        self,
        verifier: Verifier | Settings | None = None,
        *,
        generator: Generator | None = None,
        store: Store | str | Path | None = None,
        unique_ids: bool = True,
        **settings: Any,
    ) -> None:
        if isinstance(store, str | Path):
            settings["store"] = str(store)
        if verifier is None or isinstance(verifier, Settings):
            self.verifier = Verifier(verifier, **settings)
            self.settings = self.verifier.settings
        else:
            policy = {k: v for k, v in settings.items() if k not in GateSettings.model_fields}
            self.verifier = verifier.with_policy(**policy) if policy else verifier
            self.settings = Settings.load(**verifier.settings.model_dump() | settings)
        self._owns_store = not isinstance(store, Store)
        if isinstance(store, Store):
            self.store = (
                Store(store.database, self.settings) if self.settings.hashes_only else store
            )
        else:
            self.store = Store.open(self.settings)
        self.breaker = Breaker(self.store, self.settings.pipeline)
        has_model = self.settings.repair_model or self.settings.judge
        self._generator = generator or (ModelGenerator(self.settings) if has_model else None)
        self._ledger = Ledger(self.store, self.breaker, self.settings, unique_ids=unique_ids)

    def for_pipeline(self, pipeline: str, **settings: Any) -> Self:
        """A gate with its own records, breaker and policy, on the same models and store."""
        inherited = self.settings.model_dump(include=set(GateSettings.model_fields) - {"store"})
        return type(self)(
            self.verifier,
            generator=self._generator,
            store=self.store,
            unique_ids=self._ledger.unique_ids,
            **inherited | settings | {"pipeline": pipeline},
        )

    def check(self, answer: str, sources: object, **fields: Any) -> Outcome:
        """Verify an answer as it is. `fields` are the input record's, such as `id`."""
        return self.check_case(Case.parse({"answer": answer, "sources": sources, **fields}))

    def check_case(self, case: Case, *, actor: str | None = None) -> Outcome:
        return _unless_refused(self.check_many([case], actors=[actor])[0])

    def check_many(
        self, cases: Iterable[Case], *, actors: Sequence[str | None] | None = None
    ) -> list[Outcome | InputError]:
        """Check cases in shared model batches and one write, in order. `actors` sent them.

        A case that is refused gets its error in its place: a `ConflictError` for a reused id.
        """
        cases = list(cases)
        pairs = zip(cases, actors or [None] * len(cases), strict=True)
        requests = [self._ledger.request(Kind.CHECK, case, actor) for case, actor in pairs]
        outcomes: list[Outcome | InputError | None] = list(map(self._ledger.earlier, requests))
        new = [position for position, outcome in enumerate(outcomes) if not outcome]
        reports = self.verifier.verify_many([cases[position] for position in new])
        results = []
        for position, report in zip(new, reports, strict=True):
            if isinstance(report, Rejected):
                outcomes[position] = InputError(report.error)
            else:
                results.append(_checked(requests[position], report))
        fresh = iter(self._ledger.commit(results))
        return [outcome or next(fresh) for outcome in outcomes]

    def repair(
        self, answer: str, sources: object, *, generator: Generator | None = None, **fields: Any
    ) -> Outcome:
        """Verify an answer and, if it fails, have it corrected within the budget."""
        case = Case.parse({"answer": answer, "sources": sources, **fields})
        return self.repair_case(case, generator=generator)

    def repair_case(
        self, case: Case, *, generator: Generator | None = None, actor: str | None = None
    ) -> Outcome:
        generator = generator or self._generator
        request = self._ledger.request(Kind.REPAIR, case, actor, generators.name_of(generator))
        if known := self._ledger.earlier(request):
            return _unless_refused(known)
        loop = self._start(case, generator)
        while generator and (attempt := loop.next_request()):
            loop.accept(generators.ask(generator, attempt))
        return self._finish(request, loop)

    async def acheck(self, answer: str, sources: object, **fields: Any) -> Outcome:
        return await asyncio.to_thread(self.check, answer, sources, **fields)

    async def arepair(
        self, answer: str, sources: object, *, generator: Generator | None = None, **fields: Any
    ) -> Outcome:
        """`repair`, with an async generator awaited on the caller's event loop."""
        case = Case.parse({"answer": answer, "sources": sources, **fields})
        generator = generator or self._generator
        request = self._ledger.request(Kind.REPAIR, case, None, generators.name_of(generator))
        if known := await asyncio.to_thread(self._ledger.earlier, request):
            return _unless_refused(known)
        loop = await asyncio.to_thread(self._start, case, generator)
        while generator and (attempt := loop.next_request()):
            await asyncio.to_thread(loop.accept, await generators.aask(generator, attempt))
        return await asyncio.to_thread(self._finish, request, loop)

    def outcome(self, trace_id: str) -> Outcome | Standing | None:
        """This pipeline's latest result for an id, with any review: a `Standing` without text."""
        with self.store.database.reading():
            results = self.store.log.results(self.settings.pipeline, trace_id)
            if not results:
                return None
            standing = Standing.of(self.store, results[-1])
            contents = self.store.log.contents(results[-1])
        return Outcome.completing(standing, contents) if contents else standing

    def close(self) -> None:
        if self._owns_store:
            self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def _start(self, case: Case, generator: Generator | None) -> RepairLoop:
        loop = RepairLoop(self.verifier, self.settings, case, has_generator=generator is not None)
        if self._ledger.why_blocked():
            loop.halt(EscalationReason.BREAKER_OPEN)
        loop.fix()
        if isinstance(generator, ModelGenerator) and not loop.is_over:
            generator.load()  # A model that cannot be loaded is an error, not a failed attempt.
        return loop

    def _finish(self, request: Request, loop: RepairLoop) -> Outcome:
        contents, held = loop.result()
        result = Result(request, contents, held, loop.drafts)
        return _unless_refused(self._ledger.commit([result])[0])


def _checked(request: Request, report: Report) -> Result:
    contents = Contents(case=request.case, report=report, answer=request.case.answer)
    return Result(request, contents, held=report.decision is not Decision.PASS)


def _unless_refused(outcome: Outcome | InputError) -> Outcome:
    if isinstance(outcome, InputError):
        raise outcome
    return outcome
