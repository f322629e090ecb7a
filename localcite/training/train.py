"""From labelled claims to a folder that the `screen` setting can name."""

from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random

import torch
from safetensors.torch import save_file

from localcite.evaluation.labelled import LabelledClaim
from localcite.judges.screen.classifier import chosen_device, load_tokenizer
from localcite.judges.screen.model import ADAPTER_FILE, ScreenModel
from localcite.settings.screen import ScreenSettings
from localcite.training.examples import as_example, balanced, generated
from localcite.training.loop import plan_steps, run_steps
from localcite.training.network import trainable_network
from localcite.training.recipe import Recipe


def fit_adapter(
    rows: Sequence[LabelledClaim],
    start: ScreenModel,
    output: Path,
    recipe: Recipe,
    settings: ScreenSettings,
    on_step: Callable[[int, int, float], None],
) -> None:
    random = Random(recipe.seed)
    torch.manual_seed(recipe.seed)
    # Vanishing attention weights would otherwise slow a CPU several times over.
    torch.set_flush_denormal(True)
    examples = [as_example(*drawn) for drawn in balanced(rows, recipe.rows_per_set, random)]
    examples += generated(rows, round(len(examples) * recipe.generated_share), random)
    steps = plan_steps(examples, load_tokenizer(start), recipe.epochs, random)
    network, trained = trainable_network(start, recipe.layers, chosen_device(settings), settings)
    checkpoint = output / "checkpoint.pt"
    run_steps(network, trained, steps, recipe.learning_rate, checkpoint, on_step)
    tensors = {name: parameter.detach().cpu().half() for name, parameter in trained.items()}
    save_file(tensors, output / ADAPTER_FILE)
