"""Turns every error into one JSON shape, or into a page for a browser."""

import json
import logging
import re
from collections.abc import Mapping

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ConfigDict
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from localcite.errors import InputError, LocalciteError, ModelError
from localcite.service.rendering import page
from localcite.store import ConflictError, NotFoundError

logger = logging.getLogger("localcite.service")

EXPECTED = (HTTPException, RequestValidationError, LocalciteError, ClientDisconnect)

_FIELD = re.compile(r"([\w.\[\]]+): ")


class Problem(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)

    error: str
    field: str | None
    """The field at fault, such as `sources[0].text`, when it is one field."""


async def respond_to(request: Request, error: Exception) -> Response:
    match error:
        case HTTPException():
            return problem(request, error.status_code, error.detail, error.headers)
        case RequestValidationError():
            first = error.errors()[0]
            return problem(request, 422, f"{first['loc'][1]}: {first['msg']}")
        case InputError():
            status = {NotFoundError: 404, ConflictError: 409}.get(type(error), 422)
            return problem(request, status, str(error))
        case ClientDisconnect():
            return problem(request, 400, "the body is incomplete")
    # The cause names paths and addresses, which are for the operator alone.
    logger.error("%s", error)
    part = "a model" if isinstance(error, ModelError) else "the store"
    return problem(request, 503, f"{part} cannot be used; see the service's log")


def problem(
    request: Request, status: int, message: str, headers: Mapping[str, str] | None = None
) -> Response:
    if request.method == "GET" and "text/html" in request.headers.get("accept", ""):
        response = page(request, "sign_in.html" if status == 401 else "error.html", error=message)
    else:
        field = _FIELD.match(message)
        body = json.dumps({"error": message, "field": field and field[1]})
        response = Response(body, media_type="application/json")
    response.status_code = status
    response.headers.update(headers or {})
    return response
