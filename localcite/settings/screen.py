"""Settings of the entailment screen."""

from pathlib import Path
from typing import Literal

from platformdirs import user_cache_path
from pydantic import Field, PositiveInt

from localcite.settings.group import SettingsGroup


class ScreenSettings(SettingsGroup):
    screen: str | None = None
    """An entailment classifier (name or folder), or the output of `localcite train`."""
    device: Literal["auto", "cpu", "cuda"] = "auto"
    """Where models run. With auto, on CUDA when it is present."""
    threads: PositiveInt | None = None
    """CPU threads for the screen. Default: one for each core."""
    cache_dir: Path = Field(default_factory=lambda: user_cache_path("localcite"))
    """Where fetched and compiled weights are kept."""
