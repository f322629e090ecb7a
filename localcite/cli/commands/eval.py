"""Measure accuracy on labelled data."""

import json
import sys
from pathlib import Path

import click

from localcite.cli.options import with_settings
from localcite.cli.progress import progress
from localcite.errors import InputError
from localcite.settings import Settings
from localcite.settings.judge import JudgeSettings
from localcite.settings.policy import PolicySettings
from localcite.settings.screen import ScreenSettings


@click.command("eval")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--format", "view", type=click.Choice(["text", "json"]), default="text")
@click.option("--sample", type=click.IntRange(1), help="Take at most this many rows of each set.")
@click.option("--plot", "image", metavar="FILE.png", help="Draw the plots into this image.")
@click.option(
    "--floor",
    type=click.FloatRange(0, 1),
    help="Exit 1 if the mean balanced accuracy is under this, such as 0.75.",
)
@with_settings(PolicySettings, ScreenSettings, JudgeSettings)
def command(
    files: tuple[str, ...],
    view: str,
    sample: int | None,
    image: str | None,
    floor: float | None,
    settings: Settings,
) -> None:
    """Measure accuracy on labelled claims, answers or injection texts.

    Give `golden` as FILE to use the shipped set.
    """
    from localcite.evaluation.labelled import read_examples, sampled

    examples = sampled(read_examples(files), sample)

    from localcite.evaluation.display import plot, print_evaluations
    from localcite.evaluation.evaluate import contenders, evaluate
    from localcite.verifier import Verifier

    evaluations = []
    for name, own_settings in contenders(settings).items():
        with progress(name, len(examples)) as tick:
            evaluations.append(evaluate(name, examples, Verifier(own_settings), tick))
    if view == "json":
        click.echo(json.dumps([each.model_dump(mode="json") for each in evaluations], indent=2))
    else:
        print_evaluations(evaluations)
    if image:
        try:
            plot(evaluations[0], Path(image))
        except (OSError, ValueError) as error:
            raise InputError(f"cannot draw {image}: {error}") from None
    if floor is not None:
        _hold_to(floor, evaluations[0].mean_balanced_accuracy)


def _hold_to(floor: float, accuracy: float | None) -> None:
    if accuracy is None:
        raise InputError("--floor needs a set that has both good and bad rows")
    if accuracy < floor:
        click.echo(f"Balanced accuracy is {accuracy:.3f}, under the floor of {floor}.", err=True)
        sys.exit(1)
