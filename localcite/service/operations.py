"""The routes that an operator's tools call."""

from fastapi import APIRouter, HTTPException, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST

from localcite.service.access import Bearer, identify
from localcite.service.openapi import errors
from localcite.service.state import TheService

router = APIRouter()


@router.get("/healthz")
async def health() -> dict[str, str]:
    """Whether the process answers."""
    return {"status": "ok"}


@router.get("/readyz", responses=errors(503))
def readiness(service: TheService) -> dict[str, str]:
    """Whether the models are loaded and the store can be read."""
    if not service.loaded.is_set():
        raise HTTPException(503, "the models are loading")
    service.store.head()
    return {"status": "ready"}


@router.get("/metrics", response_class=Response, responses=errors(401, 403, 503))
def metrics(request: Request, service: TheService, bearer: Bearer) -> Response:
    """Prometheus metrics, of the key's pipeline unless public_metrics is set."""
    if service.settings.public_metrics:
        gates = service.pipelines.in_use()
    else:
        gates = [identify(request, service, bearer).gate]
    body = service.metrics.exposition(gates, service.line.taken)
    return Response(body, media_type=CONTENT_TYPE_LATEST)
