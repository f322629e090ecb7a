"""One gate for each pipeline, all on the same models and store."""

import threading
from collections.abc import Callable, Mapping
from typing import Any

from localcite.errors import InputError
from localcite.gate import Gate
from localcite.intake.files import naming
from localcite.intake.row import field_name
from localcite.settings.gate import GateSettings, PipelineSettings
from localcite.settings.policy import PolicySettings

_OWN_SETTINGS = {*GateSettings.model_fields, *PolicySettings.model_fields}.difference(
    PipelineSettings.model_fields
)


def check_listed(pipeline: str, default: str, listed: Mapping[str, object]) -> None:
    """Once pipelines have settings of their own, a mistyped name must not get the default's."""
    if listed and pipeline != default and pipeline not in listed:
        raise InputError(f"the settings list no pipeline {pipeline!r}")


class Pipelines:
    def __init__(
        self, default: Gate, listed: Mapping[str, dict[str, Any]], on_open: Callable[[str], None]
    ) -> None:
        self._default = default
        self._listed = listed
        self._on_open = on_open
        self._lock = threading.Lock()
        self._gates: dict[str, Gate] = {}
        for name in (default.settings.pipeline, *listed):
            with naming(f"pipeline {name!r}"):
                self.gate(name)

    def gate(self, name: str) -> Gate:
        with self._lock:
            if name not in self._gates:
                check_listed(name, self._default.settings.pipeline, self._listed)
                own = {field_name(key): value for key, value in self._listed.get(name, {}).items()}
                if others := sorted(own.keys() - _OWN_SETTINGS):
                    raise InputError(f"{others[0]} is not a policy, breaker or repair setting")
                self._gates[name] = self._default.for_pipeline(name, **own)
                self._on_open(name)
            return self._gates[name]

    def in_use(self) -> list[Gate]:
        with self._lock:
            return list(self._gates.values())
