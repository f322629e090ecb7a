"""Manage the keys that the service accepts."""

import click

from localcite.cli import records
from localcite.cli.options import with_settings
from localcite.settings import Settings
from localcite.settings.gate import LocationSettings, PipelineSettings


@click.group("keys")
def command() -> None:
    """Manage the keys that the service accepts."""


@command.command()
@click.argument("name")
@click.option("--submit", "can_submit", is_flag=True, help="May verify and repair answers.")
@click.option("--review", "can_review", is_flag=True, help="May sign off, and reset the breaker.")
@records.by_option
@with_settings(PipelineSettings)
def add(name: str, can_submit: bool, can_review: bool, actor: str, settings: Settings) -> None:
    """Make a key for one pipeline, and print it. It cannot be shown again."""
    from localcite.service.pipelines import check_listed
    from localcite.store import Store

    check_listed(settings.pipeline, Settings.load().pipeline, settings.pipelines)
    with Store.open(settings) as store:
        secret = store.keys.add(
            name, settings.pipeline, can_submit=can_submit, can_review=can_review, actor=actor
        )
    click.echo(
        f"Key {name!r} of pipeline {settings.pipeline!r}, in {store.database.name}", err=True
    )
    click.echo(secret)


@command.command("list")
@records.format_option
@with_settings(LocationSettings)
def list_keys(view: str, settings: Settings) -> None:
    """List the keys' names and rights."""
    with records.existing_store(settings) as store:
        keys = store.keys.all()
    if view == "json":
        records.print_json([key.model_dump() for key in keys])
        return
    rows = []
    for key in keys:
        rights = ", ".join(["submit"] * key.can_submit + ["review"] * key.can_review)
        revoked = key.revoked and key.revoked[:19]
        rows.append((key.name, key.pipeline, rights, key.created[:19], revoked))
    records.print_table(("NAME", "PIPELINE", "RIGHTS", "CREATED (UTC)", "REVOKED"), rows)


@command.command()
@click.argument("name")
@records.by_option
@with_settings(LocationSettings)
def revoke(name: str, actor: str, settings: Settings) -> None:
    """Stop a key from working, at once."""
    with records.existing_store(settings) as store:
        store.keys.revoke(name, actor)
    click.echo(f"The key {name!r} is revoked.")
