"""Runs any entailment classifier through transformers: on CUDA, or for a model of the user's."""

import threading
from collections.abc import Iterator, Sequence
from typing import Any

import torch
from tokenizers import Encoding
from transformers import AutoModelForSequenceClassification
from transformers.utils import logging

from localcite.errors import ModelError
from localcite.judges.screen.calibration import Array
from localcite.judges.screen.model import ScreenModel

_BATCH_TOKENS = {"cpu": 1_500, "cuda": 32_000}


class TorchRunner:
    def __init__(self, model: ScreenModel, device: str) -> None:
        self._device = device
        self._network = load_network(model).to(device, fastest_precision(device))
        self.precision = str(self._network.dtype).removeprefix("torch.")
        self._lock = threading.Lock()
        config = self._network.config
        # RoBERTa's kind keeps two positions for itself.
        self.max_tokens: int = getattr(config, "max_position_embeddings", 512) - 2
        self._padding: int = config.pad_token_id or 0
        self._has_segments = getattr(config, "type_vocab_size", 0) > 1

    def run(self, encodings: Sequence[Encoding]) -> list[Array]:
        rows: dict[int, Array] = {}
        lengths = [len(encoding) for encoding in encodings]
        for batch in batches_by_length(lengths, _BATCH_TOKENS[self._device]):
            chosen = [encodings[at] for at in batch]
            inputs = {
                "input_ids": padded([one.ids for one in chosen], self._padding),
                "attention_mask": padded([one.attention_mask for one in chosen]),
            }
            if self._has_segments:
                inputs["token_type_ids"] = padded([one.type_ids for one in chosen])
            with self._lock, torch.inference_mode():
                output = self._network(**{key: x.to(self._device) for key, x in inputs.items()})
            rows.update(zip(batch, output.logits.float().cpu().numpy(), strict=True))
        return [rows[at] for at in range(len(encodings))]


def load_network(model: ScreenModel) -> Any:
    """The classifier in float32, with any adapter merged in. Never runs a model's own code."""
    logging.disable_progress_bar()
    try:
        network = AutoModelForSequenceClassification.from_pretrained(
            model.folder,
            dtype=torch.float32,
            local_files_only=True,
            trust_remote_code=False,
            use_safetensors=True,
        )
    except (OSError, ValueError) as error:
        raise ModelError(f"cannot load {model.name}: {error}") from error
    if model.adapter:
        network.classifier = torch.nn.Linear(network.classifier.in_features, len(model.relations))
        weights = model.weights()
        network.load_state_dict({key: torch.tensor(weights[key]) for key in network.state_dict()})
    return network.eval()


def batches_by_length(lengths: Sequence[int], tokens: int) -> Iterator[list[int]]:
    """Group positions of like length, so that each padded batch holds at most `tokens`."""
    batch: list[int] = []
    for at in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and lengths[at] * (len(batch) + 1) > tokens:
            yield batch
            batch = []
        batch.append(at)
    if batch:
        yield batch


def padded(rows: Sequence[Any], filler: int = 0) -> torch.Tensor:
    tensors = [torch.tensor(row) for row in rows]
    return torch.nn.utils.rnn.pad_sequence(tensors, batch_first=True, padding_value=filler)


def fastest_precision(device: str) -> torch.dtype:
    if device == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32
