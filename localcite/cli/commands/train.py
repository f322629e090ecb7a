"""Fine-tune the screen on labelled claims."""

from pathlib import Path
from typing import Any

import click
from pydantic import ValidationError

from localcite.cli.options import with_flags, with_settings
from localcite.errors import InputError, describe_invalid
from localcite.settings import Settings
from localcite.settings.screen import RuntimeSettings
from localcite.training.recipe import Recipe

_STEPS_PER_LINE = 10


@click.command("train")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option(
    "--output",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for the new screen. A run that was stopped resumes from it.",
)
@with_flags(Recipe)
@with_settings(RuntimeSettings)
def command(files: tuple[str, ...], output: Path, settings: Settings, **flags: Any) -> None:
    """Fine-tune the screen on labelled claims, on the CPU or a GPU."""
    from localcite.evaluation.labelled import read_claims

    try:
        recipe = Recipe(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        raise InputError(describe_invalid(error)) from None
    rows = read_claims(files)

    from localcite.training.train import train

    def on_step(step: int, steps: int, loss: float) -> None:
        if step % _STEPS_PER_LINE == 0 or step in (1, steps):
            click.echo(f"Step {step} of {steps}, loss {loss:.2f}", err=True)

    train(rows, output, recipe, settings, on_step)
    folder = click.format_filename(output)
    click.echo(f"Trained. Measure it with `localcite eval FILE --screen {folder}`.")
