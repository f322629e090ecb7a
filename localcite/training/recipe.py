"""The choices that shape a training run."""

from typing import Literal

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from localcite.settings.group import SettingsGroup


class Recipe(SettingsGroup):
    start: Literal["shipped", "screen", "multilingual"] = "shipped"
    """Go on from the shipped screen, or start from its English or multilingual base."""
    rows_per_set: PositiveInt = 450
    """The most good rows, and the most bad rows, to draw from each set."""
    generated_share: float = Field(default=0.5, ge=0, le=10)
    """Generated examples for each labelled one."""
    layers: int = Field(default=5, ge=1, le=12)
    """How many of the upper layers to adapt."""
    epochs: PositiveInt = 1
    """Passes over the examples."""
    learning_rate: PositiveFloat = 6e-4
    """The peak learning rate."""
    seed: NonNegativeInt = 0
    """Seeds every random choice."""
