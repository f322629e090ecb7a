"""Puts the routes, the guard and the assets together."""

from importlib.metadata import version

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from localcite.case import Case
from localcite.render import html
from localcite.service import api, openapi, operations, pages, problems, rendering
from localcite.service.guard import Guard
from localcite.service.state import Service


def create_app(service: Service) -> FastAPI:
    app = FastAPI(
        title="localcite",
        summary="Check the citations in AI answers, on your own machines.",
        version=version("localcite"),
        # FastAPI's own pages load from a CDN, and its telemetry can export exceptions' text.
        docs_url=None,
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        generate_unique_id_function=lambda route: route.name,
        exception_handlers=dict.fromkeys(problems.EXPECTED, problems.respond_to),
    )
    app.state.service = service
    app.add_middleware(Guard, service=service)
    for routes in (api, operations, pages):
        app.include_router(routes.router)
    app.mount("/assets/report", StaticFiles(directory=html.ASSETS))
    app.mount("/assets/service", StaticFiles(directory=rendering.ASSETS))
    app.openapi_schema = openapi.describe(app, Case, api.SignOff, api.Reset)
    return app
