"""Turns a classifier's outputs, and cheap features of the words, into a probability of support."""

import math
from collections.abc import Mapping
from typing import Any

from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

Array = NDArray[Any]

ENTAILMENT = "entailment"
"""The feature that holds the classifier's log-odds of support."""


class Calibration(BaseModel):
    """A logistic regression. The default trusts the classifier as it is."""

    model_config = ConfigDict(frozen=True)

    weights: dict[str, float] = {ENTAILMENT: 1.0}
    intercept: float = 0.0

    def log_odds(self, features: Mapping[str, float]) -> float:
        return self.intercept + sum(
            weight * features[name] for name, weight in self.weights.items()
        )


def probability(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2
