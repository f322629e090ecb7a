"""Build a folder that installs with no network."""

from pathlib import Path

import click

from localcite.cli.options import with_settings
from localcite.deployment.target import PLATFORMS, THIS_PYTHON, Target
from localcite.settings import Settings
from localcite.settings.screen import ScreenSettings


@click.command("bundle")
@click.argument("output", type=click.Path(file_okay=False, path_type=Path))
@click.option("--python", default=THIS_PYTHON, help=f"The target's Python. Default: {THIS_PYTHON}.")
@click.option(
    "--platform",
    type=click.Choice(list(PLATFORMS)),
    default="linux-x86_64",
    help="The target's platform. Default: linux-x86_64.",
)
@click.option("--extra", "extras", multiple=True, help="An extra to include, such as postgres.")
@click.option("--vllm", is_flag=True, help="Include vLLM, for an environment of its own.")
@click.option(
    "--weights",
    multiple=True,
    metavar="MODEL",
    help="Include a further model, such as a judge, by name or folder.",
)
@with_settings(ScreenSettings)
def command(
    output: Path,
    python: str,
    platform: str,
    extras: tuple[str, ...],
    vllm: bool,
    weights: tuple[str, ...],
    settings: Settings,
) -> None:
    """Build a folder that installs and runs localcite with no network."""
    from localcite.deployment.bundle import build_bundle

    build_bundle(output, Target(python, platform), extras, vllm, weights, settings)
    folder = click.format_filename(output)
    click.echo(f"Carry {folder} across, and there run: python{python} install.py DESTINATION")
