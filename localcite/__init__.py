"""Check the citations in AI answers, on your own machines."""

import importlib
from typing import TYPE_CHECKING

from localcite import telemetry

telemetry.switch_off()

if TYPE_CHECKING:
    from localcite.case import Case, Source
    from localcite.errors import InputError, LocalciteError, ModelError
    from localcite.gate import Gate
    from localcite.report import Rejected, Report
    from localcite.settings import Settings
    from localcite.verifier import Verifier, verify

__all__ = [
    "Case",
    "Gate",
    "InputError",
    "LocalciteError",
    "ModelError",
    "Rejected",
    "Report",
    "Settings",
    "Source",
    "Verifier",
    "verify",
]

# Lightest first: a name is imported on first use, so that the command starts at once.
_HOMES = ("errors", "case", "report", "settings", "verifier", "gate")


def __getattr__(name: str) -> object:
    if name in __all__:
        for home in _HOMES:
            if found := getattr(importlib.import_module(f"localcite.{home}"), name, None):
                return found
    raise AttributeError(f"module 'localcite' has no attribute {name!r}")
