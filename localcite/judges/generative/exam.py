"""The exam that a judge must pass before its verdicts count."""

import contextlib
import hashlib
import json
import logging
import math
import time
from dataclasses import replace
from typing import Literal

from pydantic import BaseModel

from localcite.case import Source
from localcite.errors import ModelError
from localcite.evidence import SourceIndex
from localcite.judges.generative.judge import GenerativeJudge
from localcite.judges.generative.model import Identity, LanguageModel, MalformedReplyError, Request
from localcite.judges.generative.verdict import REPLY_TOKENS, prompt_hash
from localcite.judges.protocol import Inquiry, Judge, Judgement, Relation
from localcite.shipped import MODELS

EXAM = MODELS / "judge-exam.jsonl"
_LEAST_SHARE = 0.75

_log = logging.getLogger(__name__)


class Question(BaseModel):
    source: str
    claim: str
    supported: bool

    @property
    def inquiry(self) -> Inquiry:
        return Inquiry(self.claim, (SourceIndex(Source(id="1", text=self.source)),))

    def is_answered_by(self, result: object) -> bool:
        if not isinstance(result, Judgement):
            return False
        return (result.relation is Relation.SUPPORTED) == self.supported


class ExamResult(BaseModel):
    judge: str
    schema_enforced: bool
    questions: int
    screen_score: int = 0
    asked: int = 0
    """The exam stops once a pass is out of reach."""
    score: int = 0

    @property
    def pass_mark(self) -> int:
        better = max(self.screen_score + 1, math.ceil(_LEAST_SHARE * self.questions))
        return min(better, self.questions)

    @property
    def passed(self) -> bool:
        return self.schema_enforced and self.score >= self.pass_mark

    @property
    def summary(self) -> str:
        """One line: the score and, after a failure, the next step."""
        if not self.schema_enforced:
            return (
                f"the judge {self.judge} failed its exam: its server does not enforce the reply's "
                "schema; use a current vLLM, llama-server or Ollama, with reasoning switched off"
            )
        marks = (
            f"{self.score} right of {self.asked} asked, where the screen gets {self.screen_score} "
            f"of {self.questions} and a pass takes {self.pass_mark}"
        )
        if self.passed:
            return f"the judge {self.judge} passed its exam: {marks}"
        return (
            f"the judge {self.judge} failed its exam: {marks}; use an instruction-tuned model of "
            "about 7B parameters or more, or leave out --judge to use the screen alone"
        )


class _Canary(BaseModel):
    """No model would say this unless a grammar made it."""

    wq: Literal["zebu-7"]


def examine(judge: GenerativeJudge, identity: Identity, screen: Judge) -> ExamResult:
    """The result for this model, prompt, screen and exam; from the cache if it is there."""
    parts = [identity.checksum, prompt_hash(), screen.checksums, EXAM.read_text(encoding="utf-8")]
    fingerprint = hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()
    path = judge.model.settings.cache_dir / "judge-exams" / f"{fingerprint}.json"
    with contextlib.suppress(OSError, ValueError):
        return ExamResult.model_validate_json(path.read_bytes())
    _log.warning("The judge %s is sitting its exam; this happens once.", identity.name)
    result = _sit(judge, identity, screen)
    # Switching enforcement on does not change the fingerprint, so that failure is not kept.
    if result.schema_enforced:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(result.model_dump_json(), encoding="utf-8")
        except OSError as error:
            _log.warning("The exam's result cannot be kept: %s", error)
    return result


def read_exam() -> list[Question]:
    return [Question.model_validate_json(line) for line in EXAM.read_bytes().splitlines()]


def _sit(judge: GenerativeJudge, identity: Identity, screen: Judge) -> ExamResult:
    model, questions = judge.model, read_exam()
    result = ExamResult(
        judge=identity.name, schema_enforced=_enforces_schema(model), questions=len(questions)
    )
    if not result.schema_enforced:
        return result
    screened = screen.judge([question.inquiry for question in questions])
    result.screen_score = sum(map(Question.is_answered_by, questions, screened))
    may_miss = result.questions - result.pass_mark
    while result.asked < result.questions and result.asked - result.score <= may_miss:
        batch = questions[result.asked :][: min(model.concurrency, may_miss + 1)]
        deadline = _deadline(model)
        answers = judge.attempt([replace(item.inquiry, deadline=deadline) for item in batch])
        for answer in answers:
            # A breakdown says nothing about the model, so it voids the exam.
            if isinstance(answer, ModelError) and not isinstance(answer, MalformedReplyError):
                raise answer
        result.asked += len(batch)
        result.score += sum(map(Question.is_answered_by, batch, answers))
    return result


def _enforces_schema(model: LanguageModel) -> bool:
    try:
        for replica in range(model.replicas):
            model.ask(Request("Say hello.", _Canary, REPLY_TOKENS, _deadline(model), replica))
    except MalformedReplyError:
        return False
    return True


def _deadline(model: LanguageModel) -> float:
    return time.monotonic() + model.settings.answer_deadline
