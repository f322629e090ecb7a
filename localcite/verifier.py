"""The pipeline: claims, pre-pass, judges, findings, decision."""

import asyncio
import copy
import hashlib
import json
import logging
import time
import traceback
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from importlib.metadata import version
from typing import Any, Self

from localcite.case import Case, RiskLevel
from localcite.claims import split_answer
from localcite.errors import InputError, ModelError
from localcite.findings.claims import examine, is_answerable
from localcite.findings.conflicts import with_disclosures
from localcite.findings.dossier import Dossier, Shelf
from localcite.findings.rounds import run_together
from localcite.findings.views import audit_view, trust_view
from localcite.judges.panel import Panel
from localcite.policy import Findings, at_risk_level, decide
from localcite.report import ClaimReport, Provenance, Rejected, Report
from localcite.settings import Settings
from localcite.settings.policy import PolicySettings

Record = Case | Mapping[str, Any]

_log = logging.getLogger(__name__)

_GROUP_CHARACTERS = 1_000_000
_VERSION = version("localcite")


class Verifier:
    """Verifies answers. Make one and keep it: it holds the models, and is thread-safe."""

    def __init__(self, settings: Settings | None = None, **overrides: Any) -> None:
        given = settings.model_dump() if settings else {}
        self.settings = (
            settings if settings and not overrides else Settings.load(**given | overrides)
        )
        self.panel = Panel(self.settings)
        self._shelf = Shelf()

    def with_policy(self, **overrides: Any) -> Self:
        """A verifier with other policy settings, which shares this one's models."""
        if unknown := overrides.keys() - PolicySettings.model_fields.keys():
            raise InputError(f"not a policy setting: {', '.join(sorted(unknown))}")
        other = copy.copy(self)
        other.settings = Settings.load(**self.settings.model_dump() | overrides)
        return other

    @property
    def fingerprint(self) -> str:
        """Changes with anything that can change a verdict: version, models, prompt or policy."""
        return _digest([_VERSION, self.panel.identity, _policy_hash(self.settings)])

    def verify(self, answer: str, sources: object, **fields: Any) -> Report:
        """Verify one answer. `fields` are the input record's others, such as `question`."""
        return self.verify_case({"answer": answer, "sources": sources, **fields})

    def verify_case(self, record: Record) -> Report:
        started = time.monotonic()
        return self._reports([self._open(Case.parse(record))], started)[0]

    def verify_many(self, records: Iterable[Record | Rejected]) -> Iterator[Report | Rejected]:
        """One result for each record, in order and lazily. A bad record gives a `Rejected`."""
        # Several groups are in flight, so that one's pre-pass overlaps another's inference.
        size, in_flight = self.panel.pace
        running: deque[Future[list[Report | Rejected]]] = deque()
        pool = ThreadPoolExecutor(in_flight, "localcite-verify")
        try:
            for group in _groups(records, size):
                running.append(pool.submit(self._verify_group, group))
                if len(running) > in_flight:
                    yield from running.popleft().result()
            while running:
                yield from running.popleft().result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    async def averify(self, answer: str, sources: object, **fields: Any) -> Report:
        return await asyncio.to_thread(self.verify, answer, sources, **fields)

    async def averify_case(self, record: Record) -> Report:
        return await asyncio.to_thread(self.verify_case, record)

    async def averify_many(self, records: Iterable[Record | Rejected]) -> list[Report | Rejected]:
        return await asyncio.to_thread(lambda: list(self.verify_many(records)))

    def _verify_group(self, group: list[Case | Rejected]) -> list[Report | Rejected]:
        cases = [each for each in group if isinstance(each, Case)]
        if cases:
            self.panel.load()  # A fault in the settings is not a record's.
        started = time.monotonic()
        try:
            reports = iter(self._reports([*map(self._open, cases)], started) if cases else ())
        except ModelError:
            raise
        except Exception as error:
            # Find the record at fault, so that it cannot stop a run of millions.
            if len(group) > 1:
                return [self._verify_group([each])[0] for each in group]
            return [_rejected(cases[0], error)]
        return [next(reports) if isinstance(each, Case) else each for each in group]

    def _open(self, case: Case) -> Dossier:
        policy = at_risk_level(self.settings, case.risk_level)
        return Dossier(
            case,
            split_answer(case),
            {source.id: self._shelf.exhibit(source, policy) for source in case.sources},
            policy,
            thorough=self.settings.judge_all or policy.risk_level is not RiskLevel.STANDARD,
            allowance=self.settings.answer_deadline,
        )

    def _reports(self, dossiers: Sequence[Dossier], started: float) -> list[Report]:
        opened = time.monotonic()
        judge = self.panel.judge
        loaded = time.monotonic()
        examinations = [examine(claim, each) for each in dossiers for claim in each.split.claims]
        examined, judging = run_together(examinations, judge)
        spent = {
            "claims_and_scan": opened - started,
            "loading": loaded - opened,
            "judging": judging,
            "findings": time.monotonic() - loaded - judging,
        }
        seconds = {stage: round(total / len(dossiers), 4) for stage, total in spent.items()}
        claims = iter(examined)
        return [
            self._report(each, [next(claims) for _ in each.split.claims], seconds)
            for each in dossiers
        ]

    def _report(
        self, dossier: Dossier, claims: list[ClaimReport], seconds: dict[str, float]
    ) -> Report:
        case, split, policy = dossier.case, dossier.split, dossier.policy
        claims = with_disclosures(claims, split.skipped)
        sources = [exhibit.report for exhibit in dossier.exhibits.values()]
        audit = audit_view(claims, split.abstained)
        findings = Findings(claims, sources, audit, split.abstained, is_answerable(claims, dossier))
        decision, next_step, reasons = decide(findings, policy)
        return Report(
            id=case.id,
            metadata=case.metadata,
            decision=decision,
            next_step=next_step,
            reasons=reasons,
            warnings=self.panel.warnings(case),
            risk_level=policy.risk_level,
            abstained=split.abstained,
            answerable=findings.answerable,
            answer=case.answer,
            claims=claims,
            sources=sources,
            markers=split.markers,
            skipped=split.skipped,
            audit=audit,
            trust=trust_view(claims, sources, split.abstained, policy.low_support),
            provenance=Provenance(
                localcite_version=_VERSION,
                models=self.panel.judge.checksums,
                prompt_hash=self.panel.prompt_hash,
                policy_hash=_policy_hash(policy),
                index_snapshot=case.index_snapshot,
                seconds=seconds,
            ),
        )


def verify(answer: str, sources: object, **fields: Any) -> Report:
    """Verify one answer with the default settings. The models load once and are kept."""
    return _default_verifier().verify(answer, sources, **fields)


@cache
def _default_verifier() -> Verifier:
    return Verifier()


def _groups(records: Iterable[Record | Rejected], size: int) -> Iterator[list[Case | Rejected]]:
    group: list[Case | Rejected] = []
    characters = 0
    for record in records:
        group.append(case := _parsed(record))
        if isinstance(case, Case):
            characters += len(case.answer) + sum(source.characters for source in case.sources)
        if len(group) == size or characters > _GROUP_CHARACTERS:
            yield group
            group, characters = [], 0
    if group:
        yield group


def _parsed(record: Record | Rejected) -> Case | Rejected:
    try:
        return record if isinstance(record, Rejected) else Case.parse(record)
    except InputError as error:
        given = record.get("id") if isinstance(record, Mapping) else None
        known = isinstance(given, str | int) and str(given).isprintable()
        return Rejected(id=str(given) if known else None, error=str(error))


def _rejected(case: Case, error: Exception) -> Rejected:
    if isinstance(error, InputError):
        return Rejected(id=case.id, error=str(error))
    # The message may quote the record, and logs carry no users' text.
    _log.error("A record failed:\n%s", "".join(traceback.format_tb(error.__traceback__)))
    return Rejected(id=case.id, error=f"localcite failed on this record ({type(error).__name__})")


def _policy_hash(policy: PolicySettings) -> str:
    names = {*PolicySettings.model_fields, "support_scale", "support_shift", "doubt", "judge_all"}
    return _digest(policy.model_dump(mode="json", include=names))


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]
