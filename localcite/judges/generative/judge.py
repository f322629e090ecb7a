"""Puts inquiries to a language model, concurrently and within their deadlines."""

import threading
import zlib
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from localcite.errors import ModelError
from localcite.evidence import select_evidence
from localcite.judges.generative.model import (
    LanguageModel,
    OutOfTimeError,
    PromptTooLongError,
    Request,
    seconds_left,
)
from localcite.judges.generative.verdict import REPLY_TOKENS, Verdict, judge_prompt, to_judgement
from localcite.judges.protocol import Inquiry, Judgement, Unjudged

_SHRINK = 0.9
_AFFINITY_CHARACTERS = 2_000

Result = TypeVar("Result")


class GenerativeJudge:
    """Takes the model at its word; `ExaminedJudge` makes it earn that."""

    def __init__(self, model: LanguageModel) -> None:
        self.model = model
        self.decided_by = f"judge:{model.name}"
        self._workers = ThreadPoolExecutor(model.concurrency, thread_name_prefix="judge")

    @property
    def checksums(self) -> dict[str, str]:
        identity = self.model.identity
        return {identity.name: identity.checksum} if identity else {self.model.name: "unknown"}

    def judge(self, inquiries: Sequence[Inquiry]) -> list[Judgement | Unjudged]:
        return [
            Unjudged(str(result), self.decided_by) if isinstance(result, ModelError) else result
            for result in self.attempt(inquiries)
        ]

    def attempt(self, inquiries: Sequence[Inquiry]) -> list[Judgement | Unjudged | ModelError]:
        """As `judge`, with each fault as the error itself."""
        # Claims on the same sources go out together, so that their prefix stays cached.
        groups: dict[int, list[int]] = {}
        for position, inquiry in enumerate(inquiries):
            groups.setdefault(_affinity(inquiry), []).append(position)
        futures = {
            position: self._workers.submit(self._judge_one, inquiries[position], affinity)
            for affinity, positions in groups.items()
            for position in positions
        }
        try:
            return [outcome(futures[at], inquiry.deadline) for at, inquiry in enumerate(inquiries)]
        finally:
            for future in futures.values():
                future.cancel()

    def _judge_one(self, inquiry: Inquiry, affinity: int) -> Judgement | Unjudged:
        """Show the whole of the sources if that fits, else ever fewer of their passages."""
        seconds_left(inquiry.deadline)
        words = self.model.context(inquiry.deadline)
        while True:
            evidence = select_evidence(inquiry.statement, inquiry.sources, words, inquiry.context)
            if not evidence.passages:
                return Unjudged("the source has no text", self.decided_by, failed=False)
            prompt = judge_prompt(inquiry, evidence)
            request = Request(prompt, Verdict, REPLY_TOKENS, inquiry.deadline, affinity)
            try:
                reply, tokens = self.model.ask(request)
            except PromptTooLongError as error:
                if len(evidence.passages) == 1:
                    raise
                shown = sum(passage.words for passage in evidence.passages)
                words = int(min(words, shown) * error.share_that_fits * _SHRINK)
            else:
                return to_judgement(reply, tokens, evidence, self.decided_by)


def outcome(future: Future[Result], deadline: float | None) -> Result | ModelError:
    """Wait until the deadline at most, whatever the worker is stuck in."""
    try:
        return future.result(0 if future.done() else seconds_left(deadline, threading.TIMEOUT_MAX))
    except TimeoutError:
        return OutOfTimeError()
    except ModelError as error:
        return error


def _affinity(inquiry: Inquiry) -> int:
    openings = "".join(index.source.text[:_AFFINITY_CHARACTERS] for index in inquiry.sources)
    return zlib.crc32(openings.encode(errors="replace"))
