"""The pages. They show what the API gives, and their forms post to it."""

from datetime import UTC, datetime, timedelta
from typing import Annotated, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse

from localcite.report import Classification, Decision, Flag
from localcite.service import api
from localcite.service.access import COOKIE, Anyone, Reviewer, holder_of
from localcite.service.bodies import read_case, read_form
from localcite.service.rendering import page
from localcite.service.state import TheService
from localcite.store.figures import Period
from localcite.store.queue import State
from localcite.store.records import Label, Record, timestamp

_MAX_SIGN_IN_BYTES = 1_024
_SIGNED_IN_SECONDS = 12 * 3_600

router = APIRouter(include_in_schema=False)


class SignIn(Record):
    key: str


@router.get("/")
def home(caller: Anyone) -> Response:
    return RedirectResponse("/queue" if caller.can_review else "/try")


@router.get("/queue")
def queue(request: Request, wanted: api.Filtered, caller: Reviewer) -> Response:
    return page(
        request,
        "queue.html",
        listing=api.queue(wanted, caller),
        wanted=wanted,
        query=_query(wanted),
        breaker=api.breaker(caller),
        states=[*State, "all"],
        findings=[*Classification, *Flag],
    )


@router.get("/queue/{name}")
def item(request: Request, name: str, wanted: api.Filtered, caller: Reviewer) -> Response:
    """The query is the queue's filter, which carries over from one item to the next."""
    found = api.evidence(name, caller)
    pending = wanted.model_copy(update={"state": State.PENDING, "offset": 0})
    listing = api.queue(pending, caller)
    ids = [each.entry.id for each in listing.items]
    at = ids.index(found.entry.id) if found.entry.id in ids else -1
    return page(
        request,
        "item.html",
        item=found,
        following=next(iter(ids[at + 1 :] or ids[: max(at, 0)]), None),
        pending=listing.total,
        query=_query(wanted),
        corrections=list(Label),
    )


@router.get("/dashboard")
def dashboard(
    request: Request, caller: Reviewer, days: Annotated[int, Query(ge=1, le=366)] = 7
) -> Response:
    store, pipeline = caller.gate.store, caller.pipeline
    by: Literal["hour", "day"] = "hour" if days == 1 else "day"
    starts = _period_starts(days)
    found = {period.start: period for period in store.figures.timeline(pipeline, starts[0], by)}
    names = (timestamp(start)[: 13 if by == "hour" else 10] for start in starts)
    nothing = dict.fromkeys(Decision, 0)
    periods = [
        found.get(at) or Period(start=at, decisions=nothing, mean_trust=None) for at in names
    ]
    failing = store.figures.failing_sources(pipeline, starts[0])
    return page(
        request,
        "dashboard.html",
        days=days,
        periods=periods,
        totals={name: sum(period.decisions[name] for period in periods) for name in Decision},
        tallest=max(sum(period.decisions.values()) for period in periods),
        failing=[
            (s.name or f"Text {s.hash[:12]}", s.failures, s.citations, False) for s in failing
        ],
        pending=store.queue.count(pipeline=pipeline),
        breaker=api.breaker(caller),
    )


@router.get("/try")
def trial(request: Request, _caller: Anyone) -> Response:
    return page(request, "try.html")


@router.post("/try")
async def tried(request: Request, service: TheService, caller: Anyone) -> Response:
    """Uses the verifier alone, so nothing reaches the log, the queue or the breaker."""
    with service.line.joined() as claim:
        case = await read_case(request, service, claim)
        report = await service.workers.apart(lambda: caller.gate.verifier.verify_case(case))
    return await run_in_threadpool(page, request, "tried.html", report=report, case=case)


@router.get("/docs")
def reference(request: Request) -> Response:
    return page(request, "docs.html", api=request.app.openapi())


@router.post("/sign-in")
async def sign_in(request: Request, service: TheService) -> Response:
    """The cookie holds the key itself, so replicas share no sessions."""
    secret = (await read_form(request, SignIn, _MAX_SIGN_IN_BYTES)).key.strip()
    request.state.caller = caller = await run_in_threadpool(holder_of, secret, service)
    response = Response(status_code=204)
    if caller.has_key:
        # The origin tells of TLS that a proxy ends, too.
        secure = request.headers.get("origin", request.scope["scheme"]).startswith("https")
        response.set_cookie(
            COOKIE, secret, _SIGNED_IN_SECONDS, secure=secure, httponly=True, samesite="lax"
        )
    return response


@router.post("/sign-out")
async def sign_out() -> Response:
    response = Response(status_code=204)
    response.delete_cookie(COOKIE)
    return response


def _query(wanted: api.QueueFilter) -> str:
    return urlencode(wanted.model_dump(exclude_defaults=True, exclude={"offset"}))


def _period_starts(days: int) -> list[datetime]:
    hour = datetime.now(UTC).replace(minute=0, second=0, microsecond=0)
    if days == 1:
        return [hour - timedelta(hours=back) for back in reversed(range(24))]
    return [hour.replace(hour=0) - timedelta(days=back) for back in reversed(range(days))]
