"""Fit the probabilities and the cut to your own labels."""

from pathlib import Path

import click

from localcite.cli.options import with_settings
from localcite.cli.progress import progress
from localcite.settings import Settings, config_path, save_settings
from localcite.settings.gate import BreakerSettings
from localcite.settings.policy import PolicySettings
from localcite.settings.screen import ScreenSettings

_SHARE = click.FloatRange(0, 1, min_open=True, max_open=True)


@click.command("calibrate")
@click.argument("file")
@click.option(
    "--goal", type=_SHARE, default=0.05, help="The most bad citations that may pass. Default: 0.05."
)
@click.option("--confidence", type=_SHARE, default=0.95, help="Of the bound. Default: 0.95.")
@click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The settings file to update; its other settings are kept. Default: the one in use.",
)
@with_settings(PolicySettings, ScreenSettings, BreakerSettings)
def command(
    file: str, goal: float, confidence: float, output: Path | None, settings: Settings
) -> None:
    """Fit the screen's probabilities and cut to a golden set of labelled claims."""
    from localcite.evaluation.labelled import read_claims

    rows = read_claims([file])

    from localcite.evaluation.calibrate import calibrate

    with progress("Calibrating", 2 * len(rows)) as tick:
        result = calibrate(rows, settings, goal, confidence, tick)
    chosen = ", ".join(f"{name} = {value}" for name, value in result.settings.items())
    click.echo(
        f"Chosen: {chosen}.\n"
        f"Bad citations passed: {result.bad_passed} of {result.bad}. With {confidence:.0%} "
        f"confidence, at most {result.bound:.1%} of citations like these will.\n"
        f"Good citations flagged: {result.good_flagged:.1%}.\n"
        f"Review load: {result.held:.1%} of these {result.answers} answers are held.\n"
        f"Breaker trips over them, in order: {result.breaker_trips}."
    )
    if settings.judge:
        click.echo("These figures are the screen's. Measure it with the judge by `localcite eval`.")
    output = output or config_path()
    save_settings(result.settings, output)
    click.echo(f"Written to {click.format_filename(output)}.")
