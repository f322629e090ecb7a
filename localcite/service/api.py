"""The HTTP API: a thin layer over `Gate`."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StrictBool
from starlette.convertors import PathConvertor, register_url_convertor

from localcite.case import MAX_LABEL_CHARACTERS, Case
from localcite.errors import InputError
from localcite.gate import Outcome, Standing
from localcite.intake import to_case
from localcite.render.printable import printable
from localcite.report import Classification, Flag, Rejected, Report
from localcite.service.access import Anyone, Caller, Reviewer, Submitter
from localcite.service.bodies import read_case, read_form, read_records
from localcite.service.openapi import array_of, errors, one, takes
from localcite.service.state import TheService
from localcite.store import NotFoundError
from localcite.store.queue import Item, State
from localcite.store.records import Contents, Correction, Record

MAX_RECORDS = 100

Reason = Annotated[str, Field(pattern=r"\S", max_length=MAX_LABEL_CHARACTERS)]
_BLANK_IS_ANY = BeforeValidator(lambda value: value or None)


class SignOff(Record):
    # A misspelt `corrections` would otherwise be dropped from a decision that is final.
    model_config = ConfigDict(extra="forbid")

    approve: StrictBool
    reason: Reason
    corrections: list[Correction] = Field(default=[])


class Reset(Record):
    reason: Reason


class QueueFilter(BaseModel):
    state: State | Literal["all"] = State.PENDING
    decision: Annotated[Literal["review", "block"] | None, _BLANK_IS_ANY] = None
    finding: Annotated[Classification | Flag | None, _BLANK_IS_ANY] = None
    trace_id: Annotated[str | None, _BLANK_IS_ANY] = None
    limit: int = Field(default=50, ge=1, le=500)
    offset: int = Field(default=0, ge=0, le=10**9)


Filtered = Annotated[QueueFilter, Query()]


class Listing(Record):
    total: int
    items: list[Item]


class Evidence(Item):
    contents: Contents | None
    """Null when its text is not kept."""


class Release(Standing):
    answer: str | None
    """The text to show. Null while it is held back, or when text is not kept."""


class BreakerStatus(Record):
    open: bool
    opened: str | None
    reason: str | None


class _AnyText(PathConvertor):
    """A trace id may hold slashes and line breaks."""

    regex = "(?s:.*)"


register_url_convertor("text", _AnyText())
router = APIRouter(prefix="/v1", responses=errors(401, 403, 422, 503))
_SUBMITTING = errors(408, 409, 413, 429)


@router.post("/verify", responses=_SUBMITTING, openapi_extra=takes(one(Case)))
async def verify(
    request: Request, response: Response, service: TheService, caller: Submitter
) -> Report:
    """Verify one answer. The header Localcite-Released says whether it may be shown."""
    with service.line.joined() as claim:
        case = await read_case(request, service, claim)
        [outcome] = await service.check(caller.gate, [case], caller.name)
    if isinstance(outcome, InputError):
        raise outcome
    response.headers["Localcite-Released"] = str(outcome.released).lower()
    return outcome.report


@router.post(
    "/verify-many",
    responses=errors(408, 413, 429),
    openapi_extra=takes(array_of(Case, MAX_RECORDS)),
)
async def verify_many(
    request: Request, service: TheService, caller: Submitter
) -> list[Report | Rejected]:
    """Verify up to 100 answers. Each gets its report or its error, in order."""
    with service.line.joined() as claim:
        records = await read_records(request, service, claim, _cases)
        cases = [record for record in records if isinstance(record, Case)]
        claim(len(cases))
        outcomes = iter(await service.check(caller.gate, cases, caller.name))
    return [_report(each, next(outcomes)) if isinstance(each, Case) else each for each in records]


@router.post("/repair", responses=_SUBMITTING, openapi_extra=takes(one(Case)))
async def repair(request: Request, service: TheService, caller: Submitter) -> Outcome:
    """Verify one answer and, if it fails, have it corrected within the pipeline's budget."""
    with service.line.joined() as claim:
        case = await read_case(request, service, claim)
        return await service.repair(caller.gate, case, caller.name)


@router.get("/outcomes/{trace_id:text}", responses=errors(404))
def outcome(trace_id: str, caller: Anyone) -> Release:
    """Where an answer stands, with any review. Poll this to learn whether it may be shown."""
    return Release.model_validate({"answer": None, **dict(_latest(trace_id, caller))})


@router.get("/results/{trace_id:text}", responses=errors(404))
def result(trace_id: str, caller: Anyone) -> Outcome | Standing:
    """The outcome with its report. For a queued answer, the view is logged."""
    found = _latest(trace_id, caller)
    if found.review_state:
        caller.gate.store.queue.view(found.entry, caller.name, caller.pipeline)
    return found


@router.get("/queue")
def queue(wanted: Filtered, caller: Reviewer) -> Listing:
    """The review queue, worst first. It holds no text of an answer."""
    store = caller.gate.store
    state = None if wanted.state == "all" else wanted.state
    filters = wanted.model_dump(include={"decision", "finding", "trace_id"})
    filters["pipeline"] = caller.pipeline
    with store.database.reading():
        items = store.queue.items(state, limit=wanted.limit, offset=wanted.offset, **filters)
        return Listing(total=store.queue.count(state, **filters), items=items)


@router.post(
    "/queue/{item:text}/decision",
    responses=errors(404, 409, 413),
    openapi_extra=takes(one(SignOff)),
)
async def decide(item: str, request: Request, caller: Reviewer) -> Item:
    """Approve or reject an item, once, in the key's name."""
    given = await read_form(request, SignOff)
    decide = caller.gate.store.queue.decide
    return await run_in_threadpool(
        decide, item, reviewer=caller.name, pipeline=caller.pipeline, **dict(given)
    )


@router.get("/queue/{item:text}", responses=errors(404, 409))
def evidence(item: str, caller: Reviewer) -> Evidence:
    """An item with its answer, sources and report, by its id or trace id. The view is logged."""
    found, contents = caller.gate.store.queue.view(item, caller.name, caller.pipeline)
    return Evidence(**dict(found), contents=contents)


@router.get("/breaker")
def breaker(caller: Anyone) -> BreakerStatus:
    """The circuit breaker of the key's pipeline."""
    state = caller.gate.breaker.state()
    return BreakerStatus(open=state.is_open, opened=state.opened, reason=state.reason)


@router.post("/breaker/reset", responses=errors(409, 413), openapi_extra=takes(one(Reset)))
async def reset(request: Request, caller: Reviewer) -> BreakerStatus:
    """Close the breaker, in the key's name."""
    given = await read_form(request, Reset)
    await run_in_threadpool(caller.gate.breaker.reset, caller.name, given.reason)
    return await run_in_threadpool(breaker, caller)


def _latest(trace_id: str, caller: Caller) -> Outcome | Standing:
    if not (found := caller.gate.outcome(trace_id)):
        raise NotFoundError(f"no answer has the trace id {trace_id!r}")
    return found


def _cases(records: Any) -> list[Case | Rejected]:
    if not isinstance(records, list) or len(records) > MAX_RECORDS:
        raise InputError(f"the body must be an array of at most {MAX_RECORDS} records")
    return [_case(record) for record in records]


def _case(record: Any) -> Case | Rejected:
    try:
        return to_case(record)
    except InputError as error:
        given = record.get("id") if isinstance(record, dict) else None
        shown = printable(str(given)) if isinstance(given, str | int) else None
        return Rejected(id=shown, error=printable(str(error)))


def _report(case: Case, outcome: Outcome | InputError) -> Report | Rejected:
    if isinstance(outcome, InputError):
        return Rejected(id=case.id, error=str(outcome))
    return outcome.report
