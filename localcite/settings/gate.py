"""Settings of the gate and its store."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, PositiveInt

from localcite.report import Probability
from localcite.settings.group import SettingsGroup

MAX_REPAIR_ATTEMPTS = 20


class LocationSettings(SettingsGroup):
    store: str | None = None
    """A file path or database URL for the audit log and the review queue."""


class PipelineSettings(LocationSettings):
    pipeline: Annotated[str, Field(pattern=r"^\w[\w.:/ -]*$", max_length=100)] = "default"
    """The name under which records and the circuit breaker are kept."""


class StoreSettings(PipelineSettings):
    hashes_only: bool = False
    """Log verdicts and hashes, and no text."""


class BreakerSettings(SettingsGroup):
    breaker_action: Literal["block", "alert"] = "block"
    """What an open breaker does: block every answer, or only alert."""
    breaker_window: Annotated[int, Field(ge=1, le=10_000)] = 50
    """The least number of recent citations over which scoring failures are counted."""
    breaker_failure_rate: Probability = 0.1
    """Open when scoring fails for more than this share of the window."""
    breaker_low_trust: Probability = 0.5
    """Aggregate trust under this is low."""
    breaker_low_answers: PositiveInt = 3
    """Open after this many answers in a row with low trust."""
    breaker_low_citations: NonNegativeInt = 10
    """The least number of citations that those answers must hold between them."""
    breaker_webhook: str | None = None
    """A URL on the premises that is sent one JSON alert when the breaker opens."""


class RepairSettings(SettingsGroup):
    max_citation_repair_attempts: Annotated[int, Field(ge=0, le=MAX_REPAIR_ATTEMPTS)] = 3
    """How many times the generator may be asked to correct one answer."""
    apply_fixes: bool = False
    """Apply the fixes that need no model, instead of only proposing them."""
    on_exhausted: Literal["fallback", "queue"] = "fallback"
    """When repair fails: give the answer with its faults marked, or queue it for a person."""
    repair_model: str | None = None
    """A generative model (name or folder) that corrects answers. Default: the judge."""


class GateSettings(RepairSettings, BreakerSettings, StoreSettings):
    shadow: bool = False
    """Log the decision that the gate would have made, and hold nothing back."""
