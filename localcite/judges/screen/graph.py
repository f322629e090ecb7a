"""DeBERTa-v3 as an ONNX graph tuned for one sequence on one CPU core.

Against a plain export, it projects the relative positions once rather than at every call, needs
no padding or mask, computes only the first token in the last layer, and multiplies in int8.
"""

import itertools
from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from localcite.judges.screen.calibration import Array

# AVX2 adds two 8-bit products in 16 bits. Seven-bit weights cannot overflow that, so every CPU
# gives the same verdicts.
_WEIGHT_LEVELS = 63
_RUNTIME_OPS = {"DynamicQuantizeMatMul", "Gelu"}


def build_graph(
    weights: Mapping[str, Array], config: Mapping[str, Any], layers: int | None = None
) -> onnx.ModelProto:
    """The whole classifier, or with `layers` only that many, giving their hidden states."""
    return _Builder(weights, config).build(layers)


def position_inputs(tokens: int, config: Mapping[str, Any]) -> dict[str, Array]:
    """The graph's inputs that depend only on length: exact near distances, log buckets beyond."""
    buckets, longest = config["position_buckets"], config["max_position_embeddings"]
    exact = buckets // 2
    offsets = np.arange(1 - tokens, tokens)
    far = np.log(np.maximum(np.abs(offsets), exact) / exact) / np.log((longest - 1) / exact)
    bucketed = np.minimum(np.abs(offsets), exact) + np.ceil(far * (exact - 1))
    rows = np.clip(np.sign(offsets) * bucketed + buckets, 0, 2 * buckets - 1).astype(np.int32)
    pairs = np.arange(tokens)[:, None] - np.arange(tokens) + tokens - 1
    return {
        "distances": (rows - rows[0])[pairs],
        "nearest": rows[:1].astype(np.int64),
        "farthest": rows[-1:].astype(np.int64) + 1,
    }


def _quantised(weight: Array) -> tuple[Array, Array]:
    """The transposed weights as integers, and each output's step."""
    step = np.abs(weight).max(axis=1) / _WEIGHT_LEVELS
    return np.round(weight.T / step).astype(np.int8), step


class _Builder:
    def __init__(self, weights: Mapping[str, Array], config: Mapping[str, Any]) -> None:
        self._weights = weights
        self._depth: int = config["num_hidden_layers"]
        self._heads: int = config["num_attention_heads"]
        self._width: int = config["hidden_size"]
        self._epsilon: float = config["layer_norm_eps"]
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        self._names = (f"t{number}" for number in itertools.count())

    def build(self, layers: int | None) -> onnx.ModelProto:
        hidden = self._norm("embeddings", "deberta.embeddings.LayerNorm")
        lookups = self._lookups()
        for number in range(layers or self._depth):
            hidden = self._layer(hidden, number, *lookups)
        if layers is None:
            pooled = self._op("Gelu", self._exact_linear(hidden, "pooler.dense"))
            hidden = self._exact_linear(pooled, "classifier")
        describe = helper.make_tensor_value_info
        inputs = [
            describe("embeddings", TensorProto.FLOAT, ["tokens", self._width]),
            describe("distances", TensorProto.INT32, ["tokens", "tokens"]),
            describe("nearest", TensorProto.INT64, [1]),
            describe("farthest", TensorProto.INT64, [1]),
        ]
        outputs = [describe(hidden, TensorProto.FLOAT, None)]
        graph = helper.make_graph(self._nodes, "screen", inputs, outputs, self._constants)
        opsets = [helper.make_opsetid("", 18), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=9)

    def _lookups(self) -> tuple[str, str]:
        """For each head, the position bucket of every (query, key) and (key, query) pair."""
        per_head = np.array([self._heads, 1, 1])
        by_key = self._op("Transpose", "distances")
        return self._op("Expand", "distances", per_head), self._op("Expand", by_key, per_head)

    def _layer(self, hidden: str, number: int, by_query: str, by_key: str) -> str:
        name = f"deberta.encoder.layer.{number}"
        asking = hidden
        if number == self._depth - 1:
            asking = self._first(hidden, axis=0)
            by_query, by_key = self._first(by_query, axis=1), self._first(by_key, axis=2)
        attended = self._attention(asking, hidden, f"{name}.attention.self", by_query, by_key)
        mixed = self._op("Add", self._linear(attended, f"{name}.attention.output.dense"), asking)
        hidden = self._norm(mixed, f"{name}.attention.output.LayerNorm")
        inner = self._op("Gelu", self._feed_forward(hidden, f"{name}.intermediate.dense"))
        fed = self._op("Add", self._feed_forward(inner, f"{name}.output.dense"), hidden)
        return self._norm(fed, f"{name}.output.LayerNorm")

    def _attention(self, asking: str, hidden: str, name: str, by_query: str, by_key: str) -> str:
        scale = (3 * self._width / self._heads) ** -0.5
        query = self._split_heads(self._linear(asking, f"{name}.query_proj", scale))
        key = self._split_heads(self._linear(hidden, f"{name}.key_proj"))
        value = self._split_heads(self._linear(hidden, f"{name}.value_proj"))
        content = self._op("MatMul", query, self._op("Transpose", key, perm=[0, 2, 1]))
        to_position = self._positional(query, f"{name}.key_proj", 1.0, by_query)
        from_position = self._positional(key, f"{name}.query_proj", scale, by_key)
        scores = self._op("Add", content, to_position)
        scores = self._op("Add", scores, self._op("Transpose", from_position, perm=[0, 2, 1]))
        heads = self._op("MatMul", self._op("Softmax", scores, axis=-1), value)
        joined = self._op("Transpose", heads, perm=[1, 0, 2])
        return self._op("Reshape", joined, np.array([-1, self._width]))

    def _positional(self, content: str, projection: str, scale: float, lookup: str) -> str:
        positions = self._float("deberta.encoder.rel_embeddings.weight")
        positions = positions - positions.mean(axis=1, keepdims=True)
        positions /= np.sqrt(positions.var(axis=1, keepdims=True) + self._epsilon)
        gain, shift = self._affine("deberta.encoder.LayerNorm")
        weight, bias = self._affine(projection)
        projected = ((positions * gain + shift) @ weight.T + bias) * scale
        table = projected.reshape(len(positions), self._heads, -1).transpose(1, 2, 0)
        in_reach = self._op("Slice", table, "nearest", "farthest", np.array([2]))
        return self._op("GatherElements", self._op("MatMul", content, in_reach), lookup, axis=2)

    def _linear(self, rows: str, name: str, scale: float = 1.0) -> str:
        weight, bias = self._affine(name)
        return self._op(
            "DynamicQuantizeMatMul", rows, *_quantised(weight * scale), "", bias * scale
        )

    def _feed_forward(self, rows: str, name: str) -> str:
        """Outliers here would swamp int8, so input channels and tokens are levelled first."""
        weight, bias = self._affine(name)
        channel_peak = np.sqrt(np.abs(weight).max(axis=0))
        rows = self._op("Mul", rows, channel_peak)
        token_peak = self._op("ReduceMax", self._op("Abs", rows), np.array([1]))
        rows = self._op("Div", rows, token_peak)
        product = self._op("DynamicQuantizeMatMul", rows, *_quantised(weight / channel_peak))
        return self._op("Add", self._op("Mul", product, token_peak), bias)

    def _exact_linear(self, rows: str, name: str) -> str:
        return self._op("Gemm", rows, *self._affine(name), transB=1)

    def _norm(self, rows: str, name: str) -> str:
        return self._op("LayerNormalization", rows, *self._affine(name), epsilon=self._epsilon)

    def _split_heads(self, rows: str) -> str:
        shape = np.array([-1, self._heads, self._width // self._heads])
        return self._op("Transpose", self._op("Reshape", rows, shape), perm=[1, 0, 2])

    def _first(self, tensor: str, axis: int) -> str:
        return self._op("Slice", tensor, np.array([0]), np.array([1]), np.array([axis]))

    def _affine(self, name: str) -> tuple[Array, Array]:
        return self._float(f"{name}.weight"), self._float(f"{name}.bias")

    def _float(self, name: str) -> Array:
        return self._weights[name].astype(np.float32)

    def _op(self, kind: str, *inputs: str | Array, **attributes: Any) -> str:
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        output = next(self._names)
        domain = "com.microsoft" if kind in _RUNTIME_OPS else ""
        self._nodes.append(helper.make_node(kind, names, [output], domain=domain, **attributes))
        return output

    def _constant(self, value: Array) -> str:
        self._constants.append(numpy_helper.from_array(value, next(self._names)))
        return self._constants[-1].name
