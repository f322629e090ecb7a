"""Check the citations in one answer."""

import sys

import click

from localcite.batch.lines import to_json
from localcite.case import Case
from localcite.cli.inputs import VERIFYING, interruptible, open_log, with_inputs
from localcite.cli.options import with_settings
from localcite.intake import Library, read_case
from localcite.report import Decision, Report
from localcite.settings import Settings


@click.command("verify")
@click.argument("file")
@click.option(
    "--format",
    "view",
    type=click.Choice(["text", "json", "audit", "trust", "html"], case_sensitive=False),
    default="text",
    help="How to print the report. Default: text.",
)
@click.option("--question", help="The question that was asked, if the file does not give it.")
@with_inputs
@with_settings(*VERIFYING)
def command(
    file: str,
    view: str,
    question: str | None,
    stack: str | None,
    library: Library | None,
    settings: Settings,
) -> None:
    """Check the citations in one answer.

    FILE is a record in JSON, or with --sources an answer in Markdown; - is standard input.
    Exits 0 on pass, 1 on review or block, 2 on bad input, 3 if a model or the store fails.
    """
    case = read_case(file, stack, library)
    if question:
        case = Case.parse({**dict(case), "question": question})

    from localcite.verifier import Verifier

    with interruptible("interrupted"), open_log(settings) as log:
        report = Verifier(settings).verify_case(case)
        log(case, report)
    _show(report, view)
    sys.exit(0 if report.decision is Decision.PASS else 1)


def _show(report: Report, view: str) -> None:
    if view == "text":
        from localcite.render.terminal import print_report

        print_report(report)
    elif view == "html":
        from localcite.render.html import report_html

        click.echo(report_html(report).encode())
    else:
        shown = report if view == "json" else getattr(report, view)
        click.echo(to_json(shown, indent=2))
