"""Decide on the answers that were held or blocked."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from localcite.cli import records
from localcite.cli.options import Command, with_settings
from localcite.cli.records import existing_store, one_line, say
from localcite.errors import InputError
from localcite.report import Citation, Classification, Flag, Report
from localcite.settings import Settings
from localcite.settings.gate import LocationSettings

if TYPE_CHECKING:
    from localcite.store.records import Correction

STATES = ["pending", "approved", "rejected", "replaced", "erased", "all"]


@click.group("review")
def command() -> None:
    """Decide on the answers that were held or blocked."""


@command.command("list")
@click.option("--state", type=click.Choice(STATES, False), default="pending", show_default=True)
@click.option("--decision", type=click.Choice(["review", "block"], False))
@click.option(
    "--finding",
    type=click.Choice([each.value for each in (*Classification, *Flag)], False),
    metavar="NAME",
    help="Only items with this classification or flag.",
)
@records.pipeline_option
@records.since_option
@records.limit_option
@records.format_option
@with_settings(LocationSettings)
def list_items(state: str, limit: int, view: str, settings: Settings, **filters: Any) -> None:
    """List the queue, worst first."""
    from localcite.store.queue import State

    wanted = None if state == "all" else State(state)
    with existing_store(settings) as store:
        items = store.queue.items(wanted, limit=limit, **filters)
        click.echo(f"Showing {len(items)} of {store.queue.count(wanted, **filters)}", err=True)
    if view == "json":
        records.print_json([item.model_dump(mode="json") for item in items])
        return
    rows = []
    for item in items:
        entry = item.entry
        trust = None if entry.trust is None else f"{entry.trust:.2f}"
        when = entry.time[:19]
        rows.append(
            (entry.id, when, item.state, entry.decision, trust, entry.pipeline, entry.trace_id)
        )
    records.print_table(
        ("ID", "TIME (UTC)", "STATE", "DECISION", "TRUST", "PIPELINE", "TRACE ID"), rows
    )


@command.command()
@click.argument("name", metavar="ID")
@records.by_option
@records.format_option
@with_settings(LocationSettings)
def show(name: str, actor: str, view: str, settings: Settings) -> None:
    """Show an item and its evidence, by its id or trace id. The view is logged."""
    from localcite.cli.evidence import print_contents

    with existing_store(settings) as store:
        item, contents = store.queue.view(name, actor)
    if view == "json":
        evidence = contents and contents.model_dump(mode="json")
        records.print_json({**item.model_dump(mode="json"), "contents": evidence})
        return
    say(f"Item {item.entry.id}: {item.state}")
    if review := item.review:
        say(one_line(f"By {review.reviewer} at {review.time}: {review.reason or ''}"))
    if not contents:
        say("Its text is not kept.")
        records.print_json(item.entry.facts)
        return
    print_contents(contents)
    records.print_table(
        ("CITATION", "SOURCE", "VERDICT", "CLAIM"),
        (
            (
                number,
                verdict.citation_id,
                verdict.classification,
                contents.report.claims[claim].text,
            )
            for number, (claim, verdict) in enumerate(_verdicts(contents.report), start=1)
        ),
    )


def _decision_options(function: Command) -> Command:
    function = with_settings(LocationSettings)(function)
    function = click.option(
        "--correct",
        "corrections",
        metavar="CITATION=LABEL",
        multiple=True,
        help="Your verdict on a citation, numbered as in `show`: supported, partial, distorted, "
        "unsupported, contradicted or not_supported.",
    )(function)
    function = click.option("--reason", required=True, help="Why, for the record.")(function)
    return click.argument("name", metavar="ID")(records.by_option(function))


@command.command()
@_decision_options
def approve(**arguments: Any) -> None:
    """Release an item's answer."""
    _decide(True, **arguments)


@command.command()
@_decision_options
def reject(**arguments: Any) -> None:
    """Keep an item's answer from ever being released."""
    _decide(False, **arguments)


@command.command()
@records.pipeline_option
@records.since_option
@records.output_option
@with_settings(LocationSettings)
def export(output: str, settings: Settings, **filters: Any) -> None:
    """Write the decisions as labelled claims, for `eval`, `calibrate` and `train`."""
    from localcite.gate.labels import labelled_claims

    with existing_store(settings) as store:
        rows = (row for each in store.queue.decided(**filters) for row in labelled_claims(*each))
        click.echo(f"Labelled claims exported: {records.write_lines(rows, output)}", err=True)


def _decide(
    approve: bool, name: str, actor: str, reason: str, corrections: list[str], settings: Settings
) -> None:
    with existing_store(settings) as store:
        entry = store.queue.get(name).entry
        contents = store.log.contents(entry)
        verdicts = list(_verdicts(contents.report)) if contents else []
        item = store.queue.decide(
            entry.id,
            approve=approve,
            reviewer=actor,
            reason=reason,
            corrections=[_correction(text, verdicts) for text in corrections],
        )
    say(f"Item {entry.id}: {item.state}")


def _verdicts(report: Report) -> Iterator[tuple[int, Citation]]:
    return ((index, each) for index, claim in enumerate(report.claims) for each in claim.verdicts)


def _correction(text: str, verdicts: list[tuple[int, Citation]]) -> "Correction":
    from localcite.store.records import Correction, Label

    number, _, label = (part.strip().lower() for part in text.partition("="))
    numbered = {str(position): each for position, each in enumerate(verdicts, start=1)}
    if number not in numbered:
        raise InputError(f"--correct {text}: no such citation; the item has {len(verdicts)}")
    if label not in list(Label):
        raise InputError(f"--correct {text}: the label is one of {', '.join(Label)}")
    claim, verdict = numbered[number]
    return Correction(claim=claim, citation_id=verdict.citation_id, label=Label(label))
