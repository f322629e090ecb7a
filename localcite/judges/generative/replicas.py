"""HTTP to the judge's servers, with time limits, backoff and failover."""

import json
import random
import time
from collections.abc import Callable
from typing import Any, TypeVar

import httpx2

from localcite.errors import InputError, ModelError
from localcite.judges.generative.model import UnavailableError, seconds_left
from localcite.network import check_url, origin, safe_client
from localcite.settings import Settings

FIRST_PAUSE = 0.5
_LONGEST_PAUSE = 30.0
_CONNECT_SECONDS = 5.0
_LISTING_SECONDS = 10.0
"""A GET only lists models, and one stuck replica must not hold up the rest for long."""
_MAX_REPLY_BYTES = 32 * 2**20
_MAX_DETAIL_CHARACTERS = 200

Result = TypeVar("Result")


class RejectedError(ModelError):
    """The server understood, and said no; asking again cannot help."""


class DisconnectedError(UnavailableError):
    """The connection failed or broke."""


class BusyError(UnavailableError):
    """Status 408, 429 or 5xx."""

    def __init__(self, message: str, retry_after: str) -> None:
        super().__init__(message)
        self.retry_after = float(retry_after) if retry_after.isdecimal() else 0.0


class Replicas:
    """Servers that run the same model."""

    def __init__(self, settings: Settings) -> None:
        for url in settings.judge_url:
            try:
                check_url(url, settings.allowed_hosts)
            except InputError as error:
                raise InputError(f"setting judge_url: {error}") from None
        self.urls = list(dict.fromkeys(map(_root, settings.judge_url)))
        self.live = self.urls
        """Those in use. Replaced, never changed in place, since threads share it."""
        self._timeout = settings.judge_timeout
        self._key = _api_key(settings)
        self._client = safe_client(
            settings.allowed_hosts,
            ca=settings.judge_ca,
            cert=settings.judge_client_cert,
            key=settings.judge_client_key,
        )
        if self._key:
            self._client.headers["Authorization"] = f"Bearer {self._key}"

    def send_to_any(self, affinity: int, path: str, body: object, deadline: float | None) -> Any:
        """Try each live replica once, starting at the one that the affinity picks."""
        live = self.live
        home = affinity % len(live)
        *others, last = live[home:] + live[:home]
        for url in others:
            try:
                return self.send(url, path, body, deadline)
            except BusyError:
                continue
            except UnavailableError:
                seconds_left(deadline)
                self.live = [other for other in self.live if other != url] or self.live
        return self.send(last, path, body, deadline)

    def send(self, url: str, path: str, body: object, deadline: float | None) -> Any:
        """One POST, or a GET when there is no body; gives the decoded JSON."""
        server = f"the judge's server at {origin(url)}"
        limit = min(self._timeout, _LISTING_SECONDS) if body is None else self._timeout
        try:
            response, content = self._exchange(url + path, body, seconds_left(deadline, limit))
        except httpx2.ConnectTimeout:
            seconds_left(deadline)
            raise DisconnectedError(f"{server} cannot be reached: timed out") from None
        except httpx2.TimeoutException:
            seconds_left(deadline)
            raise UnavailableError(f"{server} timed out after {limit:g} s") from None
        except httpx2.HTTPError as error:
            raise DisconnectedError(f"{server} cannot be reached: {self._safe(error)}") from None
        except InputError as error:
            raise ModelError(f"setting judge_url: {error}") from None
        answer = f"{server} answered {path} with status {response.status_code}"
        if response.status_code in (401, 403):
            raise RejectedError(f"{answer}; check LOCALCITE_JUDGE_API_KEY or judge_api_key_file")
        if response.is_server_error or response.status_code in (408, 429):
            raise BusyError(answer, response.headers.get("retry-after", ""))
        if not response.is_success:
            detail = "redirects are not followed" if response.is_redirect else self._safe(content)
            raise RejectedError(f"{answer}: {detail}")
        try:
            return json.loads(content)
        except (ValueError, RecursionError):
            raise RejectedError(f"{answer}, but not with JSON; check judge_url") from None

    def _exchange(self, url: str, body: object, seconds: float) -> tuple[httpx2.Response, str]:
        end = time.monotonic() + seconds
        timeout = httpx2.Timeout(seconds, connect=min(seconds, _CONNECT_SECONDS))
        method, content = "GET" if body is None else "POST", bytearray()
        with self._client.stream(method, url, json=body, timeout=timeout) as response:
            # The client's own time-out restarts at every byte, so a trickle would never end.
            for chunk in response.iter_bytes():
                content += chunk
                if time.monotonic() > end:
                    raise httpx2.ReadTimeout("the reply did not end")
                if len(content) > _MAX_REPLY_BYTES:
                    raise ModelError(f"the judge's reply is over {_MAX_REPLY_BYTES:,} bytes")
        return response, content.decode(errors="replace")

    def _safe(self, detail: object) -> str:
        """A server's words, short and without the key, which some servers echo."""
        text = str(detail).replace(self._key, "***") if self._key else str(detail)
        return " ".join(text[:_MAX_DETAIL_CHARACTERS].split())


def with_backoff(action: Callable[[], Result], retries: int, deadline: float | None) -> Result:
    """Repeat an action while the server is unavailable, doubling the pause each time."""
    for attempt in range(retries):
        try:
            return action()
        except UnavailableError as fault:
            # Jitter keeps concurrent requests from coming back all at once.
            pause = FIRST_PAUSE * 2**attempt * random.uniform(1, 1.25)
            if isinstance(fault, BusyError):
                pause = max(pause, fault.retry_after)
            pause = min(pause, _LONGEST_PAUSE)
            if deadline is not None and time.monotonic() + pause > deadline:
                raise
            time.sleep(pause)
    return action()


def _root(url: str) -> str:
    return url.rstrip("/").removesuffix("/chat/completions").removesuffix("/v1")


def _api_key(settings: Settings) -> str:
    key = settings.judge_api_key.get_secret_value() if settings.judge_api_key else ""
    if path := settings.judge_api_key_file:
        try:
            key = path.read_text(encoding="utf-8-sig", errors="replace")
        except OSError as error:
            raise InputError(f"setting judge_api_key_file: {path}: {error.strerror}") from None
    key = key.strip()
    if not (key.isascii() and key.isprintable()):
        raise InputError("the judge's API key must be one line of ASCII text")
    return key
