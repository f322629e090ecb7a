"""Finds passages that say a thing in other words, with sentence embeddings."""

import threading
import weakref
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from localcite.evidence.index import SourceIndex
from localcite.evidence.selection import Place

MAX_PASSAGES = 400
"""Embedding costs about a tenth of what the screen does per word, so longer sources go without."""

_NEAREST = 3


class MeaningSearch:
    def __init__(self, folder: Path, device: str) -> None:
        self._folder = folder
        self._device = device
        self._lock = threading.Lock()
        self._vectors: weakref.WeakKeyDictionary[SourceIndex, Any] = weakref.WeakKeyDictionary()

    def nearest(self, statement: str, sources: Sequence[SourceIndex]) -> list[Place]:
        with self._lock:
            [wanted] = self._embed([statement])
            scored = [
                (float(similarity), (number, position))
                for number, source in enumerate(sources)
                for position, similarity in enumerate(self._vectors_of(source) @ wanted)
            ]
        return [place for _, place in sorted(scored, reverse=True)[:_NEAREST]]

    def _vectors_of(self, source: SourceIndex) -> Any:
        if source not in self._vectors:
            self._vectors[source] = self._embed([passage.reading for passage in source.passages])
        return self._vectors[source]

    def _embed(self, texts: list[str]) -> Any:
        return self._model.encode(
            texts, batch_size=16, normalize_embeddings=True, show_progress_bar=False
        )

    @cached_property
    def _model(self) -> Any:
        from sentence_transformers import SentenceTransformer
        from transformers.utils import logging

        logging.disable_progress_bar()
        return SentenceTransformer(str(self._folder), device=self._device, local_files_only=True)
