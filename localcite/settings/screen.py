"""Settings of the entailment screen."""

import sys
from pathlib import Path
from typing import Annotated, Literal

from platformdirs import user_cache_path
from pydantic import AfterValidator, Field, FiniteFloat, PositiveFloat, PositiveInt

from localcite.report import Probability
from localcite.settings.group import SettingsGroup


def _default_cache() -> Path:
    """A bundle installs its weights into the environment, where they serve every user."""
    bundled = Path(sys.prefix, "localcite-cache")
    return bundled if bundled.is_dir() else user_cache_path("localcite")


class RuntimeSettings(SettingsGroup):
    device: Literal["auto", "cpu", "cuda"] = "auto"
    """Where models run. With auto, on CUDA when it is present."""
    threads: PositiveInt | None = None
    """CPU threads for the screen. Default: one for each core."""
    cache_dir: Annotated[Path, AfterValidator(Path.expanduser)] = Field(
        default_factory=_default_cache
    )
    """Where fetched and compiled weights are kept."""


class ScreenSettings(RuntimeSettings):
    screen: str | None = None
    """An entailment classifier (name or folder), or the output of `localcite train`."""
    multilingual: bool = False
    """Judge German, Spanish, French and Hindi with a second, multilingual screen."""
    support_scale: PositiveFloat = 1.0
    """Multiplies the screen's log-odds of support. Written by `localcite calibrate`."""
    support_shift: FiniteFloat = 0.0
    """Is added to them after that."""
    doubt: Probability = 0.3
    """A configured judge gets the claims whose support is within this of 0.5."""
