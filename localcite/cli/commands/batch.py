"""`localcite batch`: many answers."""

import sys

import click

from localcite.case import Case
from localcite.cli.options import with_settings
from localcite.errors import InputError
from localcite.intake import Row, read_rows, to_case
from localcite.report import Rejected
from localcite.settings import Settings


@click.command("batch")
@click.argument("file")
@click.option("--output", type=click.File("xb"), default="-")
@with_settings(Settings)
def command(file: str, output: click.utils.LazyFile, settings: Settings) -> None:
    """Check many answers, writing one report a line."""
    from localcite.verifier import Verifier

    rejected = False
    for result in Verifier(settings).verify_many(map(_case, read_rows(file))):
        output.write(result.model_dump_json().encode() + b"\n")
        rejected |= isinstance(result, Rejected)
    sys.exit(2 if rejected else 0)


def _case(row: Row) -> Case | Rejected:
    try:
        return to_case(row.fields)
    except InputError as error:
        return Rejected(id=None, error=f"{row.position}: {error}")
