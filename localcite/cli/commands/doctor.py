"""Check the hardware, models, judge and store."""

import sys

import click

from localcite.cli.inputs import VERIFYING
from localcite.cli.options import with_settings
from localcite.render.printable import printable
from localcite.settings import Settings


@click.command("doctor")
@with_settings(*VERIFYING)
def command(settings: Settings) -> None:
    """Check the hardware, models, judge and store. Exits 3 if any needs fixing."""
    from localcite.deployment.checkup import check_up

    healthy = True
    for name, check in check_up(settings):
        status = click.style("ok  ", fg="green") if check.ok else click.style("FAIL", fg="red")
        click.echo(f"{status}  {name:<10} {printable(check.detail)}")
        healthy &= check.ok
    sys.exit(0 if healthy else 3)
