"""Measures a configuration on labelled sets: alone, or against its screen and its judge."""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from statistics import fmean

from pydantic import BaseModel, Field, SkipValidation

from localcite.evaluation.labelled import AnyExample, LabelledAnswer, LabelledText
from localcite.evaluation.metrics import Figures, figures_of
from localcite.evaluation.trials import Trial, claim_trials, run_reports, text_trial
from localcite.report import Decision
from localcite.settings import Settings
from localcite.verifier import Verifier


class Evaluation(BaseModel):
    name: str
    sets: dict[str, Figures]
    mean_balanced_accuracy: float | None
    """Each set counts once."""
    seconds_per_claim: float | None
    tokens_per_claim: float | None
    """Those that the screen read."""
    trials: SkipValidation[dict[str, list[Trial]]] = Field(exclude=True)


def contenders(settings: Settings) -> dict[str, Settings]:
    """What to compare. The first is what the settings describe."""
    if not settings.judge:
        return {"screen": settings}
    screen = settings.model_copy(update={"judge": None, "judge_url": ()})
    judge = settings.model_copy(update={"judge_all": True})
    if settings.judge_all:
        return {"judge": judge, "screen": screen}
    return {"cascade": settings, "screen": screen, "judge": judge}


def evaluate(
    name: str, examples: Sequence[AnyExample], verifier: Verifier, tick: Callable[[], None]
) -> Evaluation:
    trials: dict[str, list[Trial]] = defaultdict(list)
    answers: dict[str, list[tuple[bool, Decision]]] = defaultdict(list)
    cited = [example for example in examples if not isinstance(example, LabelledText)]
    seconds = tokens = None
    if cited:
        verifier.panel.load()
        started, read_before = time.monotonic(), verifier.panel.screen.tokens_read
        reports = run_reports(cited, verifier, tick)
        claims = max(sum(len(report.claims) for report in reports), 1)
        seconds = (time.monotonic() - started) / claims
        tokens = (verifier.panel.screen.tokens_read - read_before) / claims
        for example, report in zip(cited, reports, strict=True):
            own = list(claim_trials(example, report))
            whole = isinstance(example, LabelledAnswer)
            key = f"{example.dataset} (answers)" if whole else example.dataset
            if own:
                trials[key] += own
                answers[key].append((all(trial.good for trial in own), report.decision))
    for text in examples:
        if isinstance(text, LabelledText):
            trials[text.dataset].append(text_trial(text, verifier.settings))
            tick()
    sets = {key: figures_of(own, answers[key]) for key, own in trials.items()}
    accuracies = [x.balanced_accuracy for x in sets.values() if x.balanced_accuracy is not None]
    return Evaluation(
        name=name,
        sets=sets,
        mean_balanced_accuracy=fmean(accuracies) if accuracies else None,
        seconds_per_claim=seconds,
        tokens_per_claim=tokens,
        trials=trials,
    )
