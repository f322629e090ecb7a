"""The base classifier with low-rank adapters on its upper layers, and a head for each relation."""

from typing import Any

import torch
from torch import Tensor, nn

from localcite.judges.protocol import Relation
from localcite.judges.screen.model import ScreenModel
from localcite.judges.screen.onnx_runner import OnnxRunner
from localcite.judges.screen.torch_runner import load_network, padded
from localcite.settings.screen import ScreenSettings

_RANK = 16


class _Adapted(nn.Module):
    def __init__(self, frozen: nn.Linear) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Parameter(torch.randn(_RANK, frozen.in_features) / frozen.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(frozen.out_features, _RANK))

    def forward(self, rows: Tensor) -> Tensor:
        output: Tensor = self.frozen(rows) + rows @ self.down.T @ self.up.T
        return output


class _Int8Layers(nn.Module):
    """Stands in for the embeddings and the frozen layers, at over twice torch's speed on a CPU."""

    def __init__(self, runner: OnnxRunner) -> None:
        super().__init__()
        self._runner = runner

    def forward(self, input_ids: Tensor, mask: Tensor, **_: Any) -> Tensor:
        sequences = [ids[kept.bool()].tolist() for ids, kept in zip(input_ids, mask, strict=True)]
        return padded(self._runner.run_ids(sequences))


def trainable_network(
    start: ScreenModel, layers: int, device: str, settings: ScreenSettings
) -> tuple[Any, dict[str, nn.Parameter]]:
    """The network, and the parameters to train, named as an adapter file names them."""
    network = load_network(start).requires_grad_(False)
    encoder = network.deberta.encoder
    frozen = len(encoder.layer) - layers
    for block in (*encoder.layer[frozen:], network.pooler):
        for name, module in list(block.named_modules()):
            if isinstance(module, nn.Linear):
                block.set_submodule(name, _Adapted(module))
    network.classifier = _head_for_all_relations(network.classifier, start.relations)
    trained = {name: value for name, value in network.named_parameters() if value.requires_grad}

    # Only the first token reaches the head, so the last layer need not finish the others.
    encoder.layer[-1].attention.output.register_forward_pre_hook(
        lambda _, inputs: tuple(tensor[:, :1] for tensor in inputs)
    )
    if device == "cpu" and frozen:
        runner = OnnxRunner(start, settings.cache_dir, settings.threads, layers=frozen)
        network.deberta.embeddings = _Int8Layers(runner)
        encoder.layer = encoder.layer[frozen:]
    return network.to(device), trained


def _head_for_all_relations(head: nn.Linear, known: list[Relation]) -> nn.Linear:
    """Start a relation that the head lacks as a less likely copy of "absent"."""
    rows = [known.index(each if each in known else Relation.ABSENT) for each in Relation]
    handicap = torch.tensor([0.0 if each in known else 1.0 for each in Relation])
    wider = nn.Linear(head.in_features, len(rows))
    wider.load_state_dict({"weight": head.weight[rows], "bias": head.bias[rows] - handicap})
    return wider
