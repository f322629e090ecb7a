"""An evaluation as tables in a terminal, and as plots."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from localcite.evaluation.evaluate import Evaluation
from localcite.evaluation.metrics import reliability
from localcite.findings.phrasing import quoted
from localcite.render.printable import printable

_MISSES_OF_EACH_KIND = 4


def print_evaluations(evaluations: Sequence[Evaluation]) -> None:
    console = Console()
    main = evaluations[0]
    for table in (
        _accuracy(main),
        _answers(main),
        _confusion(main),
        _misses(main),
        _cost(evaluations),
    ):
        if table.row_count:
            console.print(table)


def percent(value: float | None) -> str:
    return "-" if value is None else f"{100 * value:.1f}"


def _accuracy(evaluation: Evaluation) -> Table:
    headers = "Set", "Rows", "Balanced accuracy", "95% interval", "AUROC", "Calib. error"
    rows = [
        (
            name,
            str(x.count),
            percent(x.balanced_accuracy),
            "-".join(map(percent, x.interval)) if x.interval else "-",
            *map(percent, (x.auroc, x.calibration_error, x.bad_caught, x.good_flagged)),
        )
        for name, x in evaluation.sets.items()
    ]
    return _table("Accuracy, in percent", (*headers, "Bad caught", "Good flagged"), rows)


def _answers(evaluation: Evaluation) -> Table:
    headers = "Set", "Answers", "To review", "Blocked", "Good passed", "Good blocked", "Bad held"
    rows = [
        (
            name,
            str(x.count),
            *map(percent, (x.sent_to_review, x.blocked, x.good_passed, x.good_blocked, x.bad_held)),
        )
        for name, figures in evaluation.sets.items()
        if (x := figures.answers)
    ]
    return _table("Decisions, in percent", headers, rows)


def _confusion(evaluation: Evaluation) -> Table:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for figures in evaluation.sets.values():
        for label, row in figures.confusion.items():
            counts[label].update(row)
    verdicts = sorted({verdict for row in counts.values() for verdict in row})
    rows = [(verdict, *(str(row[verdict]) for row in counts.values())) for verdict in verdicts]
    return _table("Verdicts against labels", ("", *counts), rows)


def _misses(evaluation: Evaluation) -> Table:
    misses = [miss for figures in evaluation.sets.values() for miss in figures.worst_misses]
    misses.sort(key=lambda miss: miss.score, reverse=True)
    if len(misses) > 2 * _MISSES_OF_EACH_KIND:
        misses = misses[:_MISSES_OF_EACH_KIND] + misses[-_MISSES_OF_EACH_KIND:]
    rows = [(f"{x.id}\n{quoted(x.text)}", x.label, x.verdict, f"{x.score:.2f}") for x in misses]
    return _table("Worst misses", ("Row", "Label", "Verdict", "Score"), rows)


def _cost(evaluations: Sequence[Evaluation]) -> Table:
    headers = "Judged by", "Mean balanced accuracy", "ms a claim", "Screen tokens", "To judge"
    rows = []
    for each in evaluations:
        trials = [trial for own in each.trials.values() for trial in own]
        referred = sum(trial.decided_by == "judge" for trial in trials) / max(len(trials), 1)
        cost = ("-", "-")
        if each.seconds_per_claim is not None:
            cost = f"{1000 * each.seconds_per_claim:.0f}", f"{each.tokens_per_claim:.0f}"
        rows.append((each.name, percent(each.mean_balanced_accuracy), *cost, percent(referred)))
    return _table("Overall", headers, rows)


def _table(title: str, headers: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    table = Table(title=title, title_justify="left", box=box.SIMPLE_HEAD, collapse_padding=True)
    for number, header in enumerate(headers):
        table.add_column(header, justify="right" if number else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    return table


def plot(evaluation: Evaluation, path: Path) -> None:
    """Bad claims caught against good ones flagged, and the reliability of the scores."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure
    from sklearn.metrics import roc_curve

    with rc_context({"text.parse_math": False}):
        figure = Figure(figsize=(11, 5), layout="constrained")
        trade_off, calibration = figure.subplots(1, 2)
        for name, trials in evaluation.trials.items():
            if evaluation.sets[name].auroc is not None:
                flagged, caught, _ = roc_curve(
                    [not x.good for x in trials], [-x.score for x in trials]
                )
                trade_off.plot(flagged, caught, label=name)
                scores, truths, _ = zip(*reliability(trials), strict=True)
                calibration.plot(scores, truths, marker="o")
        trade_off.set(xlabel="Good rows flagged", ylabel="Bad rows caught", title="At every cut")
        calibration.set(xlabel="Score", ylabel="Share good, at equal priors", title="Reliability")
        for axes in (trade_off, calibration):
            axes.plot([0, 1], [0, 1], color="grey", linestyle=":")
        trade_off.legend(loc="lower right")
        figure.savefig(path)
