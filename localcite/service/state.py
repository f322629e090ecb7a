"""What every request shares."""

import threading
from collections.abc import Sequence
from typing import Annotated

from fastapi import Depends, Request

from localcite.case import Case
from localcite.errors import InputError
from localcite.gate import Gate, Outcome
from localcite.service.line import Line, Workers
from localcite.service.metrics import Metrics
from localcite.service.pipelines import Pipelines
from localcite.settings.service import ServiceSettings


class Service:
    """`local`: only this machine can connect, so no key is needed until one exists."""

    def __init__(self, gate: Gate, settings: ServiceSettings, *, local: bool) -> None:
        self.settings = settings
        self.store = gate.store
        self.default_pipeline = gate.settings.pipeline
        self.metrics = Metrics()
        self.pipelines = Pipelines(gate, settings.pipelines, self.metrics.add_pipeline)
        self.line = Line(settings.max_waiting)
        self.workers = Workers(*gate.verifier.panel.pace)
        self.loaded = threading.Event()
        self._panel = gate.verifier.panel
        self._keyless = local

    def load_models(self) -> None:
        self._panel.load()
        self.loaded.set()

    def needs_key(self) -> bool:
        """Revoked keys count, so that revoking the last one does not open the service."""
        self._keyless = self._keyless and not self.store.keys.all()
        return not self._keyless

    async def check(
        self, gate: Gate, cases: Sequence[Case], actor: str
    ) -> list[Outcome | InputError]:
        outcomes = await self.workers.check(gate, cases, actor)
        for outcome in outcomes:
            if isinstance(outcome, Outcome):
                self.metrics.count_report(gate.settings.pipeline, outcome.report)
        return outcomes

    async def repair(self, gate: Gate, case: Case, actor: str) -> Outcome:
        outcome = await self.workers.apart(lambda: gate.repair_case(case, actor=actor))
        self.metrics.count_report(gate.settings.pipeline, outcome.report)
        return outcome


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


TheService = Annotated[Service, Depends(_service)]
