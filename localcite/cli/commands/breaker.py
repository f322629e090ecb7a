"""See and reset the circuit breakers."""

import sys

import click

from localcite.cli import records
from localcite.cli.options import with_settings
from localcite.errors import InputError
from localcite.settings import Settings
from localcite.settings.gate import LocationSettings, PipelineSettings


@click.group("breaker")
def command() -> None:
    """See and reset the circuit breakers."""


@command.command()
@records.pipeline_option
@records.format_option
@with_settings(LocationSettings)
def status(pipeline: str | None, view: str, settings: Settings) -> None:
    """Show each pipeline's breaker. Exits 1 if one is open."""
    from localcite.gate.breaker import Breaker

    with records.existing_store(settings) as store:
        states = [state for state in Breaker.all(store) if pipeline in (None, state.pipeline)]
    if pipeline and not states:
        raise InputError(f"no answer of pipeline {pipeline!r} has been through the gate")
    if view == "json":
        shown = {"pipeline", "opened", "reason"}
        records.print_json([{"open": s.is_open, **s.model_dump(include=shown)} for s in states])
    else:
        records.print_table(
            ("PIPELINE", "STATE", "SINCE", "REASON"),
            ((s.pipeline, "open" if s.is_open else "closed", s.opened, s.reason) for s in states),
        )
    sys.exit(any(state.is_open for state in states))


@command.command()
@click.option("--reason", required=True, help="Why, for the record.")
@records.by_option
@with_settings(PipelineSettings)
def reset(reason: str, actor: str, settings: Settings) -> None:
    """Close a pipeline's breaker."""
    from localcite.gate.breaker import Breaker

    with records.existing_store(settings) as store:
        Breaker(store, settings.pipeline).reset(actor, reason)
    click.echo(f"The breaker of pipeline {settings.pipeline!r} is closed.")
