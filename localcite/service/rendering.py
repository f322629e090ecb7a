"""Fills the service's templates, which build on the report's."""

from pathlib import Path

from fastapi import Request, Response
from fastapi.responses import HTMLResponse

from localcite.render.html import templates

ASSETS = Path(__file__).with_name("assets")


def page(request: Request, name: str, **fields: object) -> Response:
    template = templates(Path(__file__).with_name("templates")).get_template(name)
    caller = getattr(request.state, "caller", None)
    return HTMLResponse(template.render(user=caller, path=request.scope["path"], **fields))
