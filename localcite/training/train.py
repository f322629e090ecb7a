"""From labelled claims to a folder that the `screen` setting can name."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

import torch
from safetensors.torch import load_file, save

from localcite.errors import InputError
from localcite.evaluation.labelled import Label, LabelledClaim
from localcite.judges.screen.classifier import chosen_device, load_tokenizer
from localcite.judges.screen.model import ADAPTER_FILE, CARD_FILE, AdapterCard, ScreenModel
from localcite.settings import Settings
from localcite.training.examples import as_example, balanced, generated, hold_out
from localcite.training.features import can_calibrate, fit_calibration
from localcite.training.loop import plan_steps, run_steps
from localcite.training.network import trainable_network
from localcite.training.recipe import Recipe

_RUN_FILE = "run.json"
_CHECKPOINT_FILE = "checkpoint.pt"

OnStep = Callable[[int, int, float], None]


def train(
    rows: Sequence[LabelledClaim], output: Path, recipe: Recipe, settings: Settings, on_step: OnStep
) -> None:
    rows = [row for row in rows if row.label is not Label.POISONED]
    learn, held_out = hold_out(rows)
    if not can_calibrate(held_out):
        learn, held_out = list(rows), []
    if len({row.good for row in learn}) < 2:
        raise InputError("training needs both supported claims and faulty ones")
    _claim_folder(output, rows, recipe)
    if recipe.start == "shipped":
        start = ScreenModel.named(None, settings.cache_dir)
    else:
        start = ScreenModel.pinned(recipe.start, settings.cache_dir)
    if not (output / ADAPTER_FILE).exists():
        _fit_adapter(learn, start, output, recipe, settings, on_step)
    calibration = start.calibration
    if held_out:
        adapted = replace(start, adapter=output / ADAPTER_FILE)
        calibration = fit_calibration(held_out, adapted, settings, Random(recipe.seed))
    card = AdapterCard(
        base="multilingual" if start.multilingual else "screen", calibration=calibration
    )
    (output / CARD_FILE).write_text(card.model_dump_json(indent=2) + "\n")
    (output / _CHECKPOINT_FILE).unlink(missing_ok=True)


def _claim_folder(output: Path, rows: Sequence[LabelledClaim], recipe: Recipe) -> None:
    """Refuse a folder that holds anything but an earlier start of this same run."""
    digest = hashlib.sha256()
    for row in rows:
        digest.update(row.model_dump_json(exclude={"id"}).encode())
    run = json.dumps(
        {"recipe": recipe.model_dump(), "rows": len(rows), "data": digest.hexdigest()}, indent=2
    )
    marker = output / _RUN_FILE
    try:
        output.mkdir(parents=True, exist_ok=True)
        if not any(output.iterdir()):
            marker.write_text(run)
    except OSError as error:
        raise InputError(f"cannot write {output}: {error.strerror}") from None
    if not marker.is_file() or marker.read_text() != run:
        raise InputError(f"{output} holds other files or another run; name a new folder")


def _fit_adapter(
    rows: Sequence[LabelledClaim],
    start: ScreenModel,
    output: Path,
    recipe: Recipe,
    settings: Settings,
    on_step: OnStep,
) -> None:
    random = Random(recipe.seed)
    torch.manual_seed(recipe.seed)
    # Vanishing attention weights would otherwise slow a CPU several times over.
    torch.set_flush_denormal(True)
    examples = [as_example(*drawn) for drawn in balanced(rows, recipe.rows_per_set, random)]
    examples += generated(rows, round(len(examples) * recipe.generated_share), random)
    steps = plan_steps(examples, load_tokenizer(start), recipe.epochs, random)
    network, trained = trainable_network(start, recipe.layers, chosen_device(settings), settings)
    run_steps(network, trained, steps, recipe.learning_rate, output / _CHECKPOINT_FILE, on_step)
    tensors = {name: parameter.detach().cpu().half() for name, parameter in trained.items()}
    partial = output / f"{ADAPTER_FILE}.partial"
    if start.adapter:
        tensors = _stacked(load_file(start.adapter), tensors)
    partial.write_bytes(save(tensors))
    partial.replace(output / ADAPTER_FILE)


def _stacked(old: dict[str, torch.Tensor], new: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    """Two low-rank changes, one after the other, are one change of their ranks added."""
    stacked = old | new
    for name in old.keys() & new.keys():
        if name.endswith((".up", ".down")):
            stacked[name] = torch.cat([old[name], new[name]], dim=int(name.endswith(".up")))
    return stacked
