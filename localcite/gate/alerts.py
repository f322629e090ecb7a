"""Tells the operators that a breaker has opened. An alert holds no text of any answer."""

import logging

import httpx2

from localcite.errors import InputError
from localcite.gate.breaker import BreakerState
from localcite.network import check_url, origin, safe_client
from localcite.settings import Settings

WEBHOOK_SECONDS = 5

logger = logging.getLogger("localcite.gate")


def check_webhook(settings: Settings) -> None:
    """Refuse a bad URL at the start, not on the day it is needed."""
    if settings.breaker_webhook:
        try:
            check_url(settings.breaker_webhook, settings.allowed_hosts)
        except InputError as error:
            raise InputError(f"setting breaker_webhook: {error}") from None


def alert(state: BreakerState, settings: Settings) -> None:
    logger.error("The circuit breaker of pipeline %r is open: %s.", state.pipeline, state.reason)
    if not (url := settings.breaker_webhook):
        return
    message = {
        "event": "breaker_opened",
        "blocking": settings.breaker_action == "block" and not settings.shadow,
        **state.model_dump(include={"pipeline", "opened", "reason"}),
    }
    try:
        with safe_client(settings.allowed_hosts) as client:
            response = client.post(url, json=message, timeout=WEBHOOK_SECONDS)
        failure = None if response.is_success else f"status {response.status_code}"
    except (httpx2.HTTPError, InputError) as error:
        failure = str(error)
    if failure is not None:
        logger.error("The alert did not reach %s: %s", origin(url), failure)
