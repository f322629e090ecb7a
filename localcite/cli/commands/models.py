"""Fetch, list and check model weights."""

import shutil

import click

from localcite.cli.options import with_settings
from localcite.errors import ModelError
from localcite.settings import Settings
from localcite.settings.judge import JudgeSettings
from localcite.settings.screen import ScreenSettings
from localcite.weights import locate, manifest, needed_pins


@click.group("models")
def command() -> None:
    """Fetch, list and check model weights."""


@command.command()
@with_settings(ScreenSettings, JudgeSettings)
def pull(settings: Settings) -> None:
    """Fetch every model that the settings need, replacing any that is damaged."""
    from localcite.judges.screen import Screen

    for pin in needed_pins(settings.multilingual):
        folder = pin.folder(settings.cache_dir)
        if folder.is_dir() and pin.faulty_files(folder):
            shutil.rmtree(folder)
        pin.fetch(settings.cache_dir)
    Screen(settings)
    if settings.judge and not settings.judge_url:
        locate(settings.judge)
    click.echo("The models are ready; no later run needs the network.")


@command.command("list")
@with_settings(ScreenSettings)
def list_models(settings: Settings) -> None:
    """Show each pinned model, and where it is."""
    for role, pin in manifest().items():
        folder = pin.folder(settings.cache_dir)
        click.echo(f"{role}: {pin.name} at {pin.revision[:12]} ({pin.licence})")
        click.echo(f"    {folder if folder.is_dir() else 'not fetched'}")


@command.command()
@with_settings(ScreenSettings)
def verify(settings: Settings) -> None:
    """Check the weights against their pinned checksums. Exits 3 if any is missing or differs."""
    failed = []
    for pin in manifest().values():
        folder = pin.folder(settings.cache_dir)
        if folder.is_dir() or pin in needed_pins(settings.multilingual):
            faulty = pin.faulty_files(folder)
            click.echo(
                f"{pin.name}: {'missing or changed: ' + ', '.join(faulty) if faulty else 'ok'}"
            )
            failed += faulty
    if failed:
        raise ModelError("some weights are missing or changed; run `localcite models pull`")
