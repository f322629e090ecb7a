"""The training loop: seeded, and resumable from its checkpoint."""

from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from typing import Any

import torch
from tokenizers import Tokenizer

from localcite.judges.protocol import Relation
from localcite.judges.screen.torch_runner import batches_by_length, padded
from localcite.training.examples import TrainingExample

_MAX_TOKENS = 512
_BATCH_TOKENS = 1_200
_BATCHES_PER_STEP = 2
_EXAMPLES_PER_STEP = 16
_WARM_UP_SHARE = 0.05
_STEPS_PER_CHECKPOINT = 10

Batch = list[tuple[list[int], TrainingExample]]


def plan_steps(
    examples: Sequence[TrainingExample], tokenizer: Tokenizer, epochs: int, random: Random
) -> list[list[Batch]]:
    """Each step joins a few batches of like length, drawn at random."""
    encodings = tokenizer.encode_batch([example.reading.pair for example in examples])
    pairs = [(encoding.ids, one) for encoding, one in zip(encodings, examples, strict=True)]
    pairs = [pair for pair in pairs if len(pair[0]) <= _MAX_TOKENS]
    batches: list[Batch] = []
    for _ in range(epochs):
        random.shuffle(pairs)
        groups = list(batches_by_length([len(ids) for ids, _ in pairs], _BATCH_TOKENS))
        random.shuffle(groups)
        batches += [[pairs[at] for at in group] for group in groups]
    return [
        batches[at : at + _BATCHES_PER_STEP] for at in range(0, len(batches), _BATCHES_PER_STEP)
    ]


def run_steps(
    network: Any,
    trained: dict[str, torch.nn.Parameter],
    steps: Sequence[list[Batch]],
    learning_rate: float,
    checkpoint: Path,
    on_step: Callable[[int, int, float], None],
) -> None:
    optimiser = torch.optim.AdamW(trained.values(), weight_decay=0.0)
    done = _restore(checkpoint, trained, optimiser) if checkpoint.exists() else 0
    for number, batches in enumerate(steps[done:], start=done + 1):
        share = number / (len(steps) + 1)
        optimiser.param_groups[0]["lr"] = learning_rate * min(share / _WARM_UP_SHARE, 1 - share)
        total = 0.0
        for batch in batches:
            loss = _loss(network, batch)
            torch.autograd.backward(loss / _EXAMPLES_PER_STEP)
            total += loss.item()
        torch.nn.utils.clip_grad_norm_(trained.values(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        if number % _STEPS_PER_CHECKPOINT == 0 or number == len(steps):
            partial = checkpoint.with_suffix(".partial")
            torch.save(
                {"done": number, "trained": trained, "state": optimiser.state_dict()}, partial
            )
            partial.replace(checkpoint)
        on_step(number, len(steps), total / sum(map(len, batches)))


def _loss(network: Any, batch: Batch) -> torch.Tensor:
    """Cross-entropy of the allowed relations together, since a label may allow several."""
    device = network.classifier.weight.device
    ids = padded([ids for ids, _ in batch]).to(device)
    mask = padded([[1] * len(ids) for ids, _ in batch]).to(device)
    allowed = torch.tensor([[each in one.relations for each in Relation] for _, one in batch])
    weights = torch.tensor([one.weight for _, one in batch], device=device)
    logits = network(input_ids=ids, attention_mask=mask).logits
    likelihood = logits.log_softmax(-1).masked_fill(~allowed.to(device), -1e4).logsumexp(-1)
    loss: torch.Tensor = -(likelihood * weights).sum()
    return loss


def _restore(
    checkpoint: Path, trained: dict[str, torch.nn.Parameter], optimiser: torch.optim.Optimizer
) -> int:
    saved = torch.load(checkpoint, map_location="cpu", weights_only=True)
    for name, parameter in trained.items():
        parameter.data.copy_(saved["trained"][name])
    optimiser.load_state_dict(saved["state"])
    return int(saved["done"])
