"""Reads request bodies: after the key is checked, within limits, and with the files' parser."""

import asyncio
from collections.abc import Callable
from typing import Any, TypeVar

from fastapi import HTTPException, Request
from pydantic import BaseModel, ValidationError

from localcite.case import Case
from localcite.errors import InputError, describe_invalid
from localcite.intake import to_case
from localcite.intake.json_rows import parse_json
from localcite.service.line import Claim
from localcite.service.state import Service

T = TypeVar("T")
Model = TypeVar("Model", bound=BaseModel)

MIB = 2**20
MAX_FORM_BYTES = MIB
MAX_UPLOAD_SECONDS = 60


async def read_records(
    request: Request, service: Service, claim: Claim, convert: Callable[[Any], T]
) -> T:
    """Each MiB takes a place in the line as it arrives, which bounds the memory that waits."""
    return await _read(request, service.settings.max_body_mib * MIB, convert, claim)


async def read_case(request: Request, service: Service, claim: Claim) -> Case:
    return await read_records(request, service, claim, to_case)


async def read_form(request: Request, model: type[Model], limit: int = MAX_FORM_BYTES) -> Model:
    try:
        return await _read(request, limit, model.model_validate, None)
    except ValidationError as error:
        raise InputError(describe_invalid(error)) from None


async def _read(
    request: Request, limit: int, convert: Callable[[Any], T], claim: Claim | None
) -> T:
    too_large = HTTPException(413, f"the body is over the limit of {limit:,} bytes")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    try:
        async with asyncio.timeout(MAX_UPLOAD_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > limit:
                    raise too_large
                if claim:
                    claim(len(body) // MIB + 1)
    except TimeoutError:
        raise HTTPException(408, f"the body took over {MAX_UPLOAD_SECONDS} s to arrive") from None
    text = body.decode("utf-8-sig", "surrogateescape")
    return await asyncio.to_thread(lambda: convert(parse_json(text)))
