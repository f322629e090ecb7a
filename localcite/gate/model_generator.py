"""The configured local model as a generator. Outlines makes it pair each claim with a source."""

import time
from collections import defaultdict
from dataclasses import replace

from pydantic import BaseModel, Field

from localcite.case import Source
from localcite.evidence import SourceIndex, select_evidence
from localcite.gate.editing import with_marker
from localcite.gate.request import TEMPLATE, RepairRequest
from localcite.judges.generative import LanguageModel, load_model, render_prompt
from localcite.judges.generative.model import PromptTooLongError
from localcite.settings import Settings

_MAX_REPLY_TOKENS = 2_048


class CitedClaim(BaseModel):
    # Not an enum of the ids: each new schema takes seconds to compile, and the ids are verified.
    source_id: str
    sentence: str


class CitedAnswer(BaseModel):
    claims: list[CitedClaim] = Field(min_length=1)


class ModelGenerator:
    """Loads the model when an answer first needs it."""

    def __init__(self, settings: Settings) -> None:
        self.__qualname__ = settings.repair_model or settings.judge
        self._settings = settings.model_copy(update={"judge": self.__qualname__})
        self._model: LanguageModel | None = None

    def load(self) -> LanguageModel:
        self._model = self._model or load_model(self._settings)
        return self._model

    def __call__(self, request: RepairRequest) -> str:
        model = self.load()
        deadline = time.monotonic() + self._settings.answer_deadline
        tokens = min(64 + len(request.failed_answer) // 2, _MAX_REPLY_TOKENS)
        indexes = [SourceIndex(source) for source in request.sources]
        words = None
        while True:
            prompt = render_prompt(TEMPLATE, request=request, as_json=True)
            try:
                reply = model.complete(prompt, CitedAnswer, tokens, deadline)
            except PromptTooLongError as error:
                words = words or sum(index.words for index in indexes)
                if not (words := int(words * min(error.share_that_fits, 0.8))):
                    raise
                request = replace(request, sources=_excerpts(request, indexes, words))
            else:
                return " ".join(with_marker(c.sentence, c.source_id) for c in reply.claims)


def _excerpts(request: RepairRequest, indexes: list[SourceIndex], words: int) -> tuple[Source, ...]:
    """What bears most on the answer. The result is still verified against the whole sources."""
    readings = defaultdict(list)
    for passage in select_evidence(
        request.failed_answer, indexes, words, request.question
    ).passages:
        readings[passage.source_id].append(passage.reading)
    return tuple(Source(id=id_, text="\n".join(lines)) for id_, lines in readings.items())
