"""Correct one answer's citations, within a budget."""

import sys

import click

from localcite.cli.inputs import VERIFYING, interruptible, with_inputs
from localcite.cli.options import with_settings
from localcite.cli.records import format_option, one_line, print_json
from localcite.intake import Library, read_case
from localcite.render.printable import printable
from localcite.settings import Settings
from localcite.settings.gate import GateSettings


@click.command("repair")
@click.argument("file")
@format_option
@with_inputs
@with_settings(GateSettings, *VERIFYING)
def command(
    file: str, view: str, stack: str | None, library: Library | None, settings: Settings
) -> None:
    """Correct one answer's citations, and print the result. Exits 0 only if it passes."""
    case = read_case(file, stack, library)

    from localcite.cli.evidence import repair_lines
    from localcite.gate import Gate

    # A person who edits a file and runs it again is not retrying a request.
    with interruptible("interrupted"), Gate(settings, unique_ids=False) as gate:
        outcome = gate.repair_case(case)
    if view == "json":
        print_json(outcome.model_dump(mode="json"))
    else:
        notes = [*repair_lines(outcome.repair)] if outcome.repair else []
        notes += [
            f"Decision: {outcome.decision}",
            *(f"  {one_line(r)}" for r in outcome.report.reasons),
        ]
        if not outcome.released:
            notes.append(f"Held for a person: localcite review show {outcome.entry}")
        click.echo(printable("\n".join(notes)), err=True)
        if outcome.answer is not None:
            click.echo(printable(outcome.answer))
    sys.exit(not outcome.passed)
