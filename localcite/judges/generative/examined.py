"""Lets a judge speak only while the model behind it is one that passed the exam."""

import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from localcite.errors import ModelError
from localcite.judges.generative.exam import ExamResult, examine
from localcite.judges.generative.judge import GenerativeJudge, outcome
from localcite.judges.generative.model import LanguageModel
from localcite.judges.protocol import Inquiry, Judge, Judgement, Unjudged

_TRUSTED_SECONDS = 60.0
"""How long a server is taken to run the same model without being asked again."""


class ExaminedJudge:
    def __init__(self, model: LanguageModel, screen: Judge) -> None:
        self._model = model
        self._judge = GenerativeJudge(model)
        self._screen = screen
        self._results: dict[str, ExamResult] = {}
        self._trusted_until = 0.0
        self._admitted: str | None = None
        self._lock = threading.Lock()
        # An exam runs on a thread of its own, so that no answer waits past its deadline for it.
        self._examiner = ThreadPoolExecutor(1, thread_name_prefix="judge-exam")
        self._admission: Future[None] | None = None

    @property
    def checksums(self) -> dict[str, str]:
        return self._judge.checksums

    def judge(self, inquiries: Sequence[Inquiry]) -> list[Judgement | Unjudged]:
        if not inquiries:
            return []
        fault = self._await_admission(inquiries)
        if fault is None:
            admitted = self._admitted
            results = self._judge.judge(inquiries)
            if any(isinstance(result, Unjudged) and result.failed for result in results):
                self._trusted_until = 0.0
            if self._serves(admitted):
                return results
            fault = ModelError("the served model changed while it was judging")
        return [Unjudged(str(fault), self._judge.decided_by)] * len(inquiries)

    def admit(self) -> None:
        """Raise a `ModelError` unless the model that is there now may judge."""
        checksum, result = self.exam_result()
        if result and not result.passed:
            raise ModelError(result.summary)
        self._admitted = checksum
        self._trusted_until = time.monotonic() + _TRUSTED_SECONDS

    def exam_result(self) -> tuple[str, ExamResult | None]:
        """The present model's checksum and result, which is None if the exam is skipped."""
        settings = self._model.settings
        identity = self._model.identify(time.monotonic() + settings.answer_deadline)
        if settings.skip_judge_exam:
            return identity.checksum, None
        result = self._results.get(identity.checksum) or examine(
            self._judge, identity, self._screen
        )
        if result.schema_enforced:
            self._results[identity.checksum] = result
        return identity.checksum, result

    def _await_admission(self, inquiries: Sequence[Inquiry]) -> ModelError | None:
        with self._lock:
            if time.monotonic() < self._trusted_until and self._serves(self._admitted):
                return None
            if self._admission is None or self._admission.done():
                self._admission = self._examiner.submit(self.admit)
            admission = self._admission
        deadlines = [inquiry.deadline for inquiry in inquiries if inquiry.deadline is not None]
        return outcome(admission, max(deadlines) if len(deadlines) == len(inquiries) else None)

    def _serves(self, checksum: str | None) -> bool:
        identity = self._model.identity
        return identity is not None and identity.checksum == checksum
