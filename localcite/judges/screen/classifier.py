"""Reads (premise, hypothesis) pairs with a screen model, on the fastest runtime at hand."""

import ctypes
from collections.abc import Sequence
from typing import Protocol

import numpy as np
from tokenizers import Encoding, Tokenizer, normalizers

from localcite.errors import ModelError
from localcite.judges.protocol import Relation
from localcite.judges.screen.calibration import Array
from localcite.judges.screen.model import ScreenModel
from localcite.settings.screen import ScreenSettings

Odds = dict[Relation, float]
"""The probability of each relation."""


class _Runner(Protocol):
    max_tokens: int
    precision: str

    def run(self, encodings: Sequence[Encoding]) -> list[Array]: ...


class Classifier:
    def __init__(self, model: ScreenModel, settings: ScreenSettings) -> None:
        self.model = model
        self.tokens_read = 0
        self._relations = model.relations
        self.runner = _runner(model, settings)
        self._tokenizer = load_tokenizer(model)

    def classify(self, pairs: Sequence[tuple[str, str]]) -> list[Odds | None]:
        """None stands for a pair that is too long: nothing is ever cut to fit."""
        encodings = {pair: self._tokenizer.encode(*pair) for pair in pairs}
        fitting = {
            pair: one for pair, one in encodings.items() if len(one) <= self.runner.max_tokens
        }
        self.tokens_read += sum(map(len, fitting.values()))
        logits = dict(zip(fitting, self.runner.run(list(fitting.values())), strict=True))
        return [self._odds(logits[pair]) if pair in logits else None for pair in pairs]

    def _odds(self, logits: Array) -> Odds:
        if not np.isfinite(logits).all():
            raise ModelError(f"{self.model.name} gave a score that is not a number")
        shares = np.exp(logits.astype(np.float64) - logits.max())
        odds = dict.fromkeys(Relation, 0.0)
        for relation, share in zip(self._relations, shares / shares.sum(), strict=True):
            odds[relation] += float(share)
        return odds


def load_tokenizer(model: ScreenModel) -> Tokenizer:
    if model.pin:
        tokenizer = Tokenizer.from_file(str(model.folder / "tokenizer.json"))
    else:
        from transformers import AutoTokenizer

        tokenizer = AutoTokenizer.from_pretrained(
            model.folder, local_files_only=True, trust_remote_code=False
        ).backend_tokenizer
    tokenizer.no_truncation()
    tokenizer.no_padding()
    # A "[SEP]" in a source stays text, and cannot end the premise early. The flag alone is not
    # enough, since a vocabulary may also hold the token as an ordinary piece.
    tokenizer.encode_special_tokens = True
    special = [x.content for x in tokenizer.get_added_tokens_decoder().values() if x.special]
    breakers = [normalizers.Replace(token, f"{token[0]} {token[1:]}") for token in special]
    own = [] if tokenizer.normalizer is None else [tokenizer.normalizer]
    tokenizer.normalizer = normalizers.Sequence([*own, *breakers])
    return tokenizer


def chosen_device(settings: ScreenSettings) -> str:
    if settings.device == "cpu" or (settings.device == "auto" and not _has_cuda_driver()):
        return "cpu"
    import torch

    if torch.cuda.is_available():
        return "cuda"
    if settings.device == "cuda":
        raise ModelError("the device setting is cuda, but torch finds no CUDA device")
    return "cpu"


def _has_cuda_driver() -> bool:
    """Spares a machine with no GPU the seconds that importing torch takes."""
    for library in ("libcuda.so.1", "nvcuda.dll"):
        try:
            return bool(ctypes.CDLL(library))
        except OSError:
            continue
    return False


def _runner(model: ScreenModel, settings: ScreenSettings) -> _Runner:
    device = chosen_device(settings)
    if model.pin and device == "cpu":
        from localcite.judges.screen.onnx_runner import OnnxRunner

        return OnnxRunner(model, settings.cache_dir, settings.threads)
    from localcite.judges.screen.torch_runner import TorchRunner

    return TorchRunner(model, device)
