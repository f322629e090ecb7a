"""Read, check, replay and prune the audit log."""

import re
import sys
from datetime import datetime
from typing import Any

import click

from localcite.cli import records
from localcite.cli.options import with_settings
from localcite.cli.records import existing_store, one_line, say
from localcite.errors import InputError
from localcite.report import Decision
from localcite.settings import Settings
from localcite.settings.gate import LocationSettings
from localcite.settings.judge import JudgeSettings
from localcite.settings.policy import PolicySettings
from localcite.settings.screen import ScreenSettings

trace_option = click.option("--trace-id", help="Only the entries with this trace id.")


@click.group("audit")
def command() -> None:
    """Read, check, replay and prune the audit log."""


@command.command("list")
@trace_option
@records.pipeline_option
@records.since_option
@click.option("--decision", type=click.Choice([each.value for each in Decision], False))
@records.limit_option
@records.format_option
@with_settings(LocationSettings)
def list_entries(limit: int, view: str, settings: Settings, **filters: Any) -> None:
    """List the newest entries."""
    with existing_store(settings) as store:
        entries = store.log.recent(limit, **filters)
    if view == "json":
        records.print_json([entry.model_dump(mode="json") for entry in entries])
        return
    records.print_table(
        ("NUMBER", "ID", "TIME (UTC)", "KIND", "PIPELINE", "DECISION", "BY", "TRACE ID"),
        (
            (e.number, e.id, e.time[:19], e.kind, e.pipeline, e.decision, e.actor, e.trace_id)
            for e in entries
        ),
    )


@command.command()
@click.argument("name", metavar="ID")
@records.pipeline_option
@records.format_option
@with_settings(LocationSettings)
def show(name: str, pipeline: str | None, view: str, settings: Settings) -> None:
    """Show the entry with this id, or every entry with this trace id."""
    from localcite.cli.evidence import print_contents

    with existing_store(settings) as store:
        entries = store.log.find(name, pipeline)
        if view == "json":
            records.print_json([store.log.export(entry) for entry in entries])
            return
        for entry in entries:
            by = f" by {one_line(entry.actor)}" if entry.actor else ""
            say(f"Entry {entry.number} ({entry.id}): {entry.kind} at {entry.time}{by}")
            if contents := store.log.contents(entry):
                print_contents(contents)
            else:
                records.print_json(store.log.export(entry))


@command.command()
@trace_option
@records.pipeline_option
@records.since_option
@records.output_option
@with_settings(LocationSettings)
def export(output: str, settings: Settings, **filters: Any) -> None:
    """Write the entries, with their text, as JSON Lines."""
    with existing_store(settings) as store:
        count = records.write_lines(map(store.log.export, store.log.entries(**filters)), output)
    click.echo(f"Entries exported: {count}", err=True)


@command.command()
@with_settings(LocationSettings)
def head(settings: Settings) -> None:
    """Print the chain's head, to keep elsewhere and give to `verify --head`."""
    with existing_store(settings) as store:
        click.echo(store.head())


@command.command()
@click.option("--head", "exported", metavar="NUMBER:HASH", help="What `audit head` once printed.")
@with_settings(LocationSettings)
def verify(exported: str | None, settings: Settings) -> None:
    """Look for edits and deletions. Exits 1 if there are any."""
    from localcite.store.records import Head

    known = None
    if exported is not None:
        if not (parts := re.fullmatch(r"(\d{1,18}):([0-9a-f]{64})", exported.strip().lower())):
            raise InputError("--head: expected NUMBER:HASH, as `localcite audit head` prints it")
        known = Head(number=int(parts[1]), hash=parts[2])
    with existing_store(settings) as store, store.database.reading():
        problems = store.verify(known)
        say("\n".join(problems) or f"The log is intact. Its head is {store.head()}")
    sys.exit(bool(problems))


@command.command()
@trace_option
@records.pipeline_option
@records.since_option
@records.format_option
@with_settings(LocationSettings, PolicySettings, ScreenSettings, JudgeSettings)
def replay(view: str, settings: Settings, **filters: Any) -> None:
    """Judge logged answers with today's models, and show what changed. Exits 1 if any did."""
    from localcite.gate.replay import replay
    from localcite.store.records import RESULT_KINDS
    from localcite.verifier import Verifier

    verifier = Verifier(settings)
    same = changed = textless = 0
    with existing_store(settings) as store:
        for entry in store.log.entries(kinds=RESULT_KINDS, **filters):
            if not (contents := store.log.contents(entry)):
                textless += 1
            elif not (result := replay(verifier, entry, contents)).changed:
                same += 1
            elif view == "json":
                changed += 1
                records.write_lines([result.model_dump(mode="json")])
            else:
                changed += 1
                decisions = f"{result.decision_before} -> {result.decision_after}"
                say(f"{entry.id} ({one_line(result.trace_id)}): {decisions}")
                for each in result.changed_verdicts:
                    verdicts = f"{each.before or 'none'} -> {each.after or 'none'}"
                    say("  " + one_line(f"[{each.citation_id}] {verdicts}: {each.claim_text}"))
    click.echo(f"{changed} changed, {same} unchanged, {textless} with no text to replay", err=True)
    sys.exit(bool(changed))


@command.command()
@click.option("--older-than", "before", type=records.moment, help="An age such as 90d, or a date.")
@trace_option
@records.pipeline_option
@records.by_option
@with_settings(LocationSettings)
def prune(before: datetime | None, settings: Settings, **filters: Any) -> None:
    """Erase text for good, by age or trace id. The chain stays checkable."""
    with existing_store(settings) as store:
        if filters["trace_id"] is not None and not store.log.recent(
            1, trace_id=filters["trace_id"]
        ):
            raise InputError(f"no entry has the trace id {filters['trace_id']!r}")
        click.echo(f"Entries whose text was erased: {store.prune(before=before, **filters)}")
