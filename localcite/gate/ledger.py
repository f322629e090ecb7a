"""Commits results: the retry check, the breaker, the log and the queue, in one transaction."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version

from localcite.case import Case
from localcite.gate.alerts import alert, check_webhook
from localcite.gate.breaker import Breaker
from localcite.gate.loop import Draft, overruled
from localcite.gate.outcome import Outcome, Standing
from localcite.gate.request import template_hash
from localcite.report import Decision
from localcite.settings import Settings
from localcite.settings.gate import RepairSettings
from localcite.settings.policy import PolicySettings
from localcite.settings.screen import ScreenSettings
from localcite.store import ConflictError, Store
from localcite.store.log import case_hash
from localcite.store.queue import State
from localcite.store.records import Contents, Entry, Kind, canonical, digest

# Replicas may differ in any other setting, and still recognise each other's requests.
_BEARING_ON_A_RESULT = {
    *PolicySettings.model_fields,
    *RepairSettings.model_fields,
    *ScreenSettings.model_fields.keys() - {"cache_dir", "device", "threads"},
    "judge",
    "judge_all",
    "shadow",
}


@dataclass(frozen=True)
class Request:
    kind: Kind
    case: Case
    actor: str | None
    generator: str | None
    case_hash: str
    hash: str
    """Equal for a retry. It covers the settings, so a stricter policy never reuses a pass."""


@dataclass(frozen=True)
class Result:
    request: Request
    contents: Contents
    held: bool
    drafts: Sequence[Draft] = ()


class Ledger:
    def __init__(
        self, store: Store, breaker: Breaker, settings: Settings, *, unique_ids: bool
    ) -> None:
        check_webhook(settings)
        self.unique_ids = unique_ids
        self._store = store
        self._breaker = breaker
        self._settings = settings
        relevant = settings.model_dump(mode="json", include=_BEARING_ON_A_RESULT)
        self._setup = canonical([version("localcite"), relevant])

    def request(
        self, kind: Kind, case: Case, actor: str | None, generator: str | None = None
    ) -> Request:
        given = case_hash(case)
        whole = digest(canonical([kind, given, generator, self._setup]))
        return Request(kind, case, actor, generator, given, whole)

    def why_blocked(self) -> str | None:
        state = self._breaker.state()
        if not state.is_open or self._settings.breaker_action == "alert":
            return None
        return f"The circuit breaker has been open since {state.opened}: {state.reason}."

    def earlier(
        self, request: Request, fresh: Contents | None = None
    ) -> Outcome | ConflictError | None:
        """The outcome of the request that this one repeats, or the error if it reuses its id.

        Where the text was not kept, a `fresh` result that agrees with the entry stands in for it.
        """
        if not self.unique_ids:
            return None
        log, trace_id = self._store.log, request.case.id
        with self._store.database.reading():
            results = log.results(self._settings.pipeline, trace_id)
            entries = [entry for entry in results if entry.facts.get("request_hash")]
            if any(entry.facts["case_hash"] != request.case_hash for entry in entries):
                return ConflictError(f"id: {trace_id!r} was already used for other content")
            same = [entry for entry in entries if entry.facts["request_hash"] == request.hash]
            if not same:
                return None
            standing, contents = Standing.of(self._store, same[-1]), log.contents(same[-1])
            if not contents and fresh and _agrees(same[-1], fresh):
                contents = fresh
            if not contents or standing.review_state is State.ERASED:
                return None
            if standing.released and not standing.shadow and (why := self.why_blocked()):
                update = {"decision": Decision.BLOCK, "released": False}
                standing, contents = standing.model_copy(update=update), _blocked(contents, why)
        return Outcome.completing(standing, contents)

    def commit(self, results: Sequence[Result]) -> list[Outcome | ConflictError]:
        if not results:
            return []
        outcomes, opened = [], None
        with self._store.database.writing():
            for result in results:
                # Asked again under the lock: another thread or replica may have got there first.
                if known := self.earlier(result.request, result.contents):
                    outcomes.append(known)
                    continue
                original = result.drafts[0] if result.drafts else result.contents
                if self._breaker.observe(original.report, self._settings):
                    opened = self._breaker.state()
                outcomes.append(self._log(result))
        if opened:
            alert(opened, self._settings)
        return outcomes

    def _log(self, result: Result) -> Outcome:
        request, contents, held = result.request, result.contents, result.held
        pipeline, shadow = self._settings.pipeline, self._settings.shadow
        if why := self.why_blocked():
            contents, held = _blocked(contents, why), True
        strict = self._settings.require_citations
        if len(result.drafts) > 1:
            for draft in result.drafts:
                self._store.log.add(
                    Kind.ATTEMPT,
                    pipeline,
                    Contents(case=draft.case, report=draft.report, answer=draft.case.answer),
                    actor=request.actor,
                    attempt=draft.attempt,
                    citations_required=strict or draft is not result.drafts[0],
                )
        # What a replay has to compare with: the verifier's decision, before the gate's own rules.
        verified = next((d for d in result.drafts if d.case is contents.case), result.contents)
        entry = self._store.add_result(
            request.kind,
            pipeline,
            contents,
            request.case_hash,
            queued=held and not shadow,
            actor=request.actor,
            shadow=shadow,
            request_hash=request.hash if self.unique_ids else None,
            verifier_decision=verified.report.decision,
            citations_required=strict or contents.case is not request.case,
            generator=request.generator,
            repair_prompt_hash=request.generator and template_hash(),
        )
        return Outcome.completing(Standing.of(self._store, entry), contents)


def _blocked(contents: Contents, why: str) -> Contents:
    return contents.model_copy(update={"report": overruled(contents.report, Decision.BLOCK, why)})


def _agrees(entry: Entry, fresh: Contents) -> bool:
    same_answer = entry.facts["answer_hash"] == digest(fresh.answer)
    return bool(same_answer and entry.decision == fresh.report.decision)
