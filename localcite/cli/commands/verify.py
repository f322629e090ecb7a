"""`localcite verify`: one answer."""

import sys

import click

from localcite.cli.options import with_settings
from localcite.intake import read_case
from localcite.report import Decision
from localcite.settings import Settings


@click.command("verify")
@click.argument("file")
@click.option(
    "--format", "view", type=click.Choice(["text", "json", "audit", "trust"]), default="text"
)
@with_settings(Settings)
def command(file: str, view: str, settings: Settings) -> None:
    """Check the citations in one answer."""
    case = read_case(file)

    from localcite.verifier import Verifier

    report = Verifier(settings).verify_case(case)
    if view == "text":
        from localcite.render.terminal import print_report

        print_report(report)
    else:
        click.echo(
            (report if view == "json" else getattr(report, view)).model_dump_json(indent=2).encode()
        )
    sys.exit(report.decision is not Decision.PASS)
