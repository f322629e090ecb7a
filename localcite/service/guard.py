"""Stands around every request: refuses foreign ones, sets the security headers, and logs."""

import contextlib
import logging
import time
import traceback
from ipaddress import ip_address
from urllib.parse import urlsplit

from fastapi import Request
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from localcite.service.problems import problem
from localcite.service.state import Service

logger = logging.getLogger("localcite.service")

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_POLLED = ("/healthz", "/readyz", "/metrics")


def is_loopback(host: str) -> bool:
    with contextlib.suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"


def host_name(authority: str) -> str:
    """The name or address in a Host header, or in a setting that is written as a URL."""
    with contextlib.suppress(ValueError):
        url = urlsplit(authority if "://" in authority else f"//{authority}")
        return (url.hostname or "").removesuffix(".")
    return ""


class Guard:
    def __init__(self, app: ASGIApp, service: Service) -> None:
        self._app = app
        self._metrics = service.metrics
        names = (service.settings.host, *service.settings.server_names)
        self._names = set(map(host_name, names)) - {""}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request, started = Request(scope), time.monotonic()

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
                self._record(request, message["status"], time.monotonic() - started)
            await send(message)

        app = self._app
        if not self._is_our_host(request):
            app = problem(request, 400, "the Host header is not in the setting server_names")
        elif _is_cross_site(request):
            app = problem(request, 403, "requests from another site are refused")
        try:
            await app(scope, receive, send_guarded)
        except Exception as error:
            # An exception's message can quote an answer, so only its type and place are logged.
            frames = "".join(traceback.format_tb(error.__traceback__))
            logger.error("Unexpected %s\n%s", type(error).__name__, frames)
            await problem(request, 500, "an unexpected error")(scope, receive, send_guarded)

    def _is_our_host(self, request: Request) -> bool:
        """Another site can point its own name at this address, and would then be same-origin."""
        host = host_name(request.headers.get("host", ""))
        return is_loopback(host) or host in self._names or host == request.scope["server"][0]

    def _record(self, request: Request, status: int, seconds: float) -> None:
        # The route's pattern, because a path or a query is the caller's text.
        route = getattr(request.scope.get("route"), "path_format", "-")
        caller = getattr(request.state, "caller", None)
        self._metrics.count_response(route, status, seconds)
        if status != 200 or (route not in _POLLED and route != "-"):
            name = caller.name if caller else "-"
            logger.info("%s %s %d %.3fs %s", request.method, route, status, seconds, name)


def _is_cross_site(request: Request) -> bool:
    """Browsers say where a request comes from. Following a link to a page is the one exception."""
    headers = request.headers
    if request.method == "GET" and headers.get("sec-fetch-dest") == "document":
        return False
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    # Over plain HTTP, a browser sends those two only to loopback.
    origin = headers.get("origin")
    return origin is not None and origin.partition("://")[2] != headers.get("host")
