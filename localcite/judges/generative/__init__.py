"""A generative model as judge: in process or on the user's server, constrained by Outlines."""

import logging
import threading
import weakref
from dataclasses import dataclass
from importlib.util import find_spec

from localcite.errors import InputError, LocalciteError, ModelError
from localcite.judges.generative.exam import ExamResult
from localcite.judges.generative.examined import ExaminedJudge
from localcite.judges.generative.model import LanguageModel, UnavailableError
from localcite.judges.generative.prompts import neutralise, render_prompt
from localcite.judges.generative.verdict import prompt_hash
from localcite.judges.protocol import Judge
from localcite.settings import Settings
from localcite.settings.judge import JudgeSettings

__all__ = [
    "ExamResult",
    "JudgeStatus",
    "LanguageModel",
    "check_judge",
    "load_judge",
    "load_model",
    "neutralise",
    "prompt_hash",
    "render_prompt",
]

_log = logging.getLogger(__name__)
_loading = threading.Lock()
_loaded: weakref.WeakValueDictionary[object, LanguageModel] = weakref.WeakValueDictionary()


@dataclass(frozen=True)
class JudgeStatus:
    reachable: bool
    usable: bool
    summary: str
    """One line, with the fix when the judge is not usable."""
    exam: ExamResult | None = None


def load_judge(settings: Settings, screen: Judge) -> Judge:
    """The configured judge, once it has passed its exam; a `ModelError` if it fails.

    A server that is down is no error: claims go unjudged until it is up and has passed.
    """
    judge = ExaminedJudge(load_model(settings), screen)
    try:
        judge.admit()
    except UnavailableError as error:
        _log.warning("Claims that need the judge are uncertain for now: %s", error)
    return judge


def load_model(settings: Settings) -> LanguageModel:
    """The configured model, for any prompt and schema. Callers with equal settings share one."""
    if not settings.judge:
        raise InputError("no generative model is set; give --judge MODEL")
    names = (*JudgeSettings.model_fields, "device", "cache_dir")
    key = tuple(getattr(settings, name) for name in names)
    with _loading:
        model = _loaded[key] = _loaded.get(key) or _open_model(settings)
    return model


def check_judge(settings: Settings, screen: Judge) -> JudgeStatus:
    """Whether the judge can be reached and has passed; it sits the exam if it has not yet."""
    model = None
    try:
        model = load_model(settings)
        _, exam = ExaminedJudge(model, screen).exam_result()
    except UnavailableError as error:
        return JudgeStatus(False, False, f"{error}; start the server, or check judge_url")
    except LocalciteError as error:
        return JudgeStatus(bool(model and model.identity), False, str(error))
    if exam is None:
        return JudgeStatus(True, True, "the exam is skipped; unset skip_judge_exam outside tests")
    return JudgeStatus(True, exam.passed, exam.summary, exam)


def _open_model(settings: Settings) -> LanguageModel:
    if not find_spec("outlines"):
        raise ModelError("a generative judge needs Outlines, which needs Python 3.13 or earlier")
    if settings.judge_url:
        from localcite.judges.generative.served import ServedModel

        return ServedModel(settings)
    from localcite.judges.generative.in_process import InProcessModel

    return InProcessModel(settings)
