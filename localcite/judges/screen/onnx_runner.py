"""Runs a pinned screen on the CPU, in int8, without importing torch."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
from platformdirs import user_cache_path
from tokenizers import Encoding

from localcite.errors import ModelError
from localcite.judges.screen import graph
from localcite.judges.screen.calibration import Array
from localcite.judges.screen.model import ScreenModel
from localcite.weights import checksum_of, staged

_EMBEDDINGS = "deberta.embeddings.word_embeddings.weight"


class OnnxRunner:
    """Each core takes one sequence at a time, longest first.

    That wastes nothing on padding, and no result depends on what else is in the batch.
    """

    max_tokens = 1024
    precision = "int8"

    def __init__(
        self, model: ScreenModel, cache_dir: Path, threads: int | None, layers: int | None = None
    ) -> None:
        folder = _compiled(model, cache_dir, layers)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False
        try:
            self._session = onnxruntime.InferenceSession(folder / "graph.onnx", options)
            self._embeddings = np.load(folder / "embeddings.npy", mmap_mode="r")
        except Exception as error:  # The runtime's errors share no other base.
            raise ModelError(f"{folder} is damaged; delete it and it will be rebuilt") from error
        self._config = model.config
        self._pool = ThreadPoolExecutor(threads or usable_cores(), "localcite-screen")

    def run(self, encodings: Sequence[Encoding]) -> list[Array]:
        """For each sequence, a row of logits; or the hidden states, if built with `layers`."""
        return self.run_ids([encoding.ids for encoding in encodings])

    def run_ids(self, sequences: Sequence[list[int]]) -> list[Array]:
        order = sorted(range(len(sequences)), key=lambda at: -len(sequences[at]))
        running = {at: self._pool.submit(self._run_one, sequences[at]) for at in order}
        try:
            return [running[at].result() for at in range(len(sequences))]
        finally:
            for future in running.values():
                future.cancel()

    def _run_one(self, ids: list[int]) -> Array:
        inputs = graph.position_inputs(len(ids), self._config)
        inputs["embeddings"] = self._embeddings[ids].astype(np.float32)
        output: Array = self._session.run(None, inputs)[0].squeeze()
        return output


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _compiled(model: ScreenModel, cache_dir: Path, layers: int | None) -> Path:
    recipe = checksum_of([Path(graph.__file__)])
    # Weights that root installed may be read-only; each user then compiles into their own cache.
    if not os.access(cache_dir, os.W_OK):
        cache_dir = user_cache_path("localcite")
    folder = (
        cache_dir / "compiled" / f"{model.weights_checksum[:16]}-{recipe[:8]}-{layers or 'all'}"
    )
    if not folder.is_dir():
        weights = model.weights()
        with staged(folder) as staging:
            built = graph.build_graph(weights, model.config, layers)
            (staging / "graph.onnx").write_bytes(built.SerializeToString())
            np.save(staging / "embeddings.npy", weights[_EMBEDDINGS].astype(np.float16))
    return folder
