"""Which weights make up a screen: a base classifier and, if trained here, an adapter."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from pydantic import BaseModel, ValidationError
from safetensors import SafetensorError
from safetensors.numpy import load_file

from localcite.errors import ModelError, describe_invalid
from localcite.judges.protocol import Relation
from localcite.judges.screen.calibration import Array, Calibration
from localcite.shipped import MODELS
from localcite.weights import Pin, checksum_of, locate, manifest, model_checksum

ADAPTER_FILE = "adapter.safetensors"
CARD_FILE = "screen.json"


class AdapterCard(BaseModel):
    """The `screen.json` beside an adapter."""

    format: Literal[1] = 1
    base: Literal["screen", "multilingual"]
    """The role, in the manifest, of the model that it adapts."""
    calibration: Calibration


@dataclass(frozen=True)
class ScreenModel:
    name: str
    folder: Path
    """Holds the base classifier."""
    pin: Pin | None = None
    """Set when the base is one of ours, for which the tuned CPU graph is known to be right."""
    adapter: Path | None = None
    calibration: Calibration = field(default_factory=Calibration)

    @classmethod
    def named(cls, name: str | None, cache_dir: Path) -> Self:
        """The model that the `screen` setting names, or the shipped one."""
        folder = locate(name) if name else MODELS / "screen"
        if (folder / CARD_FILE).is_file():
            return cls.adapted(folder, cache_dir)
        if not ((folder / "config.json").is_file() and any(folder.glob("*.safetensors"))):
            raise ModelError(f"{folder} has no {CARD_FILE}, nor a config.json with safetensors")
        return cls(str(name), folder)

    @classmethod
    def pinned(cls, role: str, cache_dir: Path) -> Self:
        pin = manifest()[role]
        return cls(pin.name, pin.fetch(cache_dir), pin)

    @classmethod
    def adapted(cls, folder: Path, cache_dir: Path) -> Self:
        try:
            card = AdapterCard.model_validate_json((folder / CARD_FILE).read_bytes())
        except ValidationError as error:
            raise ModelError(f"{folder / CARD_FILE}: {describe_invalid(error)}") from None
        base = cls.pinned(card.base, cache_dir)
        name = f"{base.name}+{folder.name}"
        return cls(name, base.folder, base.pin, folder / ADAPTER_FILE, card.calibration)

    @cached_property
    def config(self) -> dict[str, Any]:
        config: dict[str, Any] = json.loads((self.folder / "config.json").read_bytes())
        return config

    @property
    def multilingual(self) -> bool:
        return self.pin == manifest()["multilingual"]

    @cached_property
    def checksum(self) -> str:
        """Covers the calibration too, which changes verdicts as weights do."""
        if not self.adapter:
            return self.weights_checksum
        return checksum_of([self.adapter, self.adapter.with_name(CARD_FILE)])

    @cached_property
    def weights_checksum(self) -> str:
        if self.adapter:
            return checksum_of([self.adapter])
        return self.pin.checksum if self.pin else model_checksum(self.folder)

    @cached_property
    def relations(self) -> list[Relation]:
        """What each of the classifier's outputs means."""
        if self.adapter:
            return list(Relation)
        labels = self.config.get("id2label", {})
        relations = [_relation_named(labels[key]) for key in sorted(labels, key=int)]
        if relations.count(Relation.SUPPORTED) != 1 or len(relations) < 2:
            raise ModelError(
                f"{self.name} is not an entailment classifier: its labels are "
                f"{list(labels.values())}. In its config.json, id2label must name one `entailment`"
            )
        return relations

    def weights(self) -> dict[str, Array]:
        """The base's weights, with the adapter merged in."""
        try:
            weights = load_file(self.folder / "model.safetensors")
            return _merged(weights, load_file(self.adapter)) if self.adapter else weights
        except (OSError, SafetensorError) as error:
            raise ModelError(f"cannot read {self.name}: {error}") from error


def _relation_named(label: str) -> Relation:
    label = label.lower()
    if label.startswith(("entail", "support", "consistent")):
        return Relation.SUPPORTED
    return Relation.CONTRADICTED if label.startswith(("contradict", "refute")) else Relation.ABSENT


def _merged(weights: dict[str, Array], adapter: Mapping[str, Array]) -> dict[str, Array]:
    for name, tensor in adapter.items():
        layer, _, part = name.rpartition(".")
        if part == "up":
            change = tensor.astype(np.float32) @ adapter[f"{layer}.down"].astype(np.float32)
            weights[f"{layer}.weight"] = weights[f"{layer}.weight"] + change
        elif part != "down":
            weights[name] = tensor
    return weights
