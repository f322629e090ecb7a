"""Prometheus metrics. Counters are this process's own; the queue and breaker are the store's."""

from collections.abc import Iterable

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, Metric, generate_latest

from localcite.gate import Gate
from localcite.report import Classification, Decision, Report

_SECONDS = (0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300)
_TRUST = tuple(tenths / 10 for tenths in range(11))


class Metrics:
    def __init__(self) -> None:
        self._registry = CollectorRegistry()
        self._decisions = self._counter("decisions", "Answers.", "pipeline", "decision")
        self._citations = self._counter("citations", "Citations.", "pipeline", "classification")
        self._failures = self._counter(
            "judge_failures", "Verdicts that a model broke down on.", "pipeline"
        )
        self._trust = self._histogram("trust", "Aggregate trust of an answer.", _TRUST, "pipeline")
        self._stages = self._histogram(
            "stage_seconds", "An answer's time in each stage.", _SECONDS, "pipeline", "stage"
        )
        self._responses = self._histogram(
            "request_seconds", "Time to respond.", _SECONDS, "route", "status"
        )
        self._queue = self._gauge("review_queue_depth", "Items awaiting a person.", "pipeline")
        self._breaker = self._gauge("breaker_open", "1 while the breaker is open.", "pipeline")
        self._waiting = self._gauge("waiting", "Places taken in the waiting line.")

    def add_pipeline(self, pipeline: str) -> None:
        """Start its counters at zero, or a rate would miss each one's first increase."""
        self._failures.labels(pipeline)
        for decision in Decision:
            self._decisions.labels(pipeline, decision)
        for classification in Classification:
            self._citations.labels(pipeline, classification)

    def count_report(self, pipeline: str, report: Report) -> None:
        self._decisions.labels(pipeline, report.decision).inc()
        for row in report.audit.citation_audit:
            self._citations.labels(pipeline, row.classification).inc()
        failures = sum(each.scoring_failed for claim in report.claims for each in claim.verdicts)
        self._failures.labels(pipeline).inc(failures)
        if not report.abstained:
            self._trust.labels(pipeline).observe(report.trust.aggregate_trustworthiness_score)
        for stage, seconds in report.provenance.seconds.items():
            self._stages.labels(pipeline, stage).observe(seconds)

    def count_response(self, route: str, status: int, seconds: float) -> None:
        self._responses.labels(route, status).observe(seconds)

    def exposition(self, gates: Iterable[Gate], waiting: int) -> bytes:
        """The metrics of the service itself, and of these gates' pipelines alone."""
        self._waiting.set(waiting)
        shown: set[str | None] = {None}
        for gate in gates:
            shown.add(pipeline := gate.settings.pipeline)
            self._queue.labels(pipeline).set(gate.store.queue.count(pipeline=pipeline))
            self._breaker.labels(pipeline).set(gate.breaker.state().is_open)
        families = list(self._registry.collect())
        for family in families:
            family.samples = [s for s in family.samples if s.labels.get("pipeline") in shown]
        return generate_latest(_Collected(families))

    def _counter(self, name: str, meaning: str, *labels: str) -> Counter:
        return Counter(name, meaning, labels, "localcite", registry=self._registry)

    def _gauge(self, name: str, meaning: str, *labels: str) -> Gauge:
        return Gauge(name, meaning, labels, "localcite", registry=self._registry)

    def _histogram(
        self, name: str, meaning: str, buckets: tuple[float, ...], *labels: str
    ) -> Histogram:
        registry = self._registry
        return Histogram(name, meaning, labels, "localcite", registry=registry, buckets=buckets)


class _Collected(list[Metric]):
    def collect(self) -> list[Metric]:
        return self
