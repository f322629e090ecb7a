"""Settings of the HTTP service."""

from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, PositiveInt, model_validator

from localcite.settings.group import SettingsGroup, TextList

_DEFAULT_PORT = 8400


def _unless_link(port: object) -> object:
    """Kubernetes sets LOCALCITE_PORT to `tcp://...` wherever a Service is named localcite."""
    return _DEFAULT_PORT if isinstance(port, str) and port.startswith("tcp://") else port


class ServerSettings(SettingsGroup):
    host: str = "127.0.0.1"
    """The address to listen on. Any but loopback needs a key to exist."""
    port: Annotated[int, Field(ge=0, le=65_535), BeforeValidator(_unless_link)] = _DEFAULT_PORT
    """The port to listen on; 0 picks a free one."""
    server_names: TextList = ()
    """The host names by which clients reach the service. Any other Host header is refused."""
    tls_cert: Path | None = None
    """A PEM certificate chain. With it, the service speaks only HTTPS."""
    tls_key: Path | None = None
    """The certificate's key, if it is in a file of its own."""
    max_waiting: PositiveInt = 128
    """The most answers waiting or being checked. Past it, a request gets 429."""
    max_body_mib: Annotated[int, Field(ge=1, le=64)] = 16
    """The largest request body, in MiB. Past it, a request gets 413."""
    public_metrics: bool = False
    """Serve every pipeline's metrics with no key."""

    @model_validator(mode="after")
    def _require_certificate(self) -> Self:
        if self.tls_key and not self.tls_cert:
            raise ValueError("tls_key: also set tls_cert")
        return self


class ServiceSettings(ServerSettings):
    pipelines: dict[str, dict[str, Any]] = Field(default_factory=dict)
    """For each named pipeline, the policy, breaker and repair settings in which it differs."""
