"""Who is calling: a key's name, rights and pipeline."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from localcite.errors import InputError
from localcite.gate import Gate
from localcite.service.state import Service, TheService

COOKIE = "localcite_key"
KEYLESS = "(local)"
"""Logged in place of a key's name, which can hold no brackets."""

_bearer = HTTPBearer(auto_error=False, description="A key from `localcite keys add`.")
Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]


@dataclass(frozen=True)
class Caller:
    name: str
    gate: Gate
    can_submit: bool = True
    can_review: bool = True

    @property
    def pipeline(self) -> str:
        return self.gate.settings.pipeline

    @property
    def has_key(self) -> bool:
        return self.name != KEYLESS


def holder_of(secret: str | None, service: Service) -> Caller:
    """Looks the key up every time, so that revoking it takes effect at once on every replica."""
    if not service.needs_key():
        return Caller(KEYLESS, service.pipelines.gate(service.default_pipeline))
    if not secret or not (key := service.store.keys.look_up(secret)):
        message = "unknown or revoked key" if secret else "send a key: Authorization: Bearer KEY"
        raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})
    try:
        gate = service.pipelines.gate(key.pipeline)
    except InputError as error:
        raise HTTPException(403, f"this key cannot be used: {error}") from None
    return Caller(key.name, gate, key.can_submit, key.can_review)


def identify(request: Request, service: TheService, bearer: Bearer) -> Caller:
    secret = bearer.credentials if bearer else request.cookies.get(COOKIE)
    request.state.caller = caller = holder_of(secret, service)
    return caller


Anyone = Annotated[Caller, Depends(identify)]


async def _submitter(caller: Anyone) -> Caller:
    if not caller.can_submit:
        raise HTTPException(403, "this key lacks the right to submit")
    return caller


async def _reviewer(caller: Anyone) -> Caller:
    if not caller.can_review:
        raise HTTPException(403, "this key lacks the right to review")
    return caller


Submitter = Annotated[Caller, Depends(_submitter)]
Reviewer = Annotated[Caller, Depends(_reviewer)]
