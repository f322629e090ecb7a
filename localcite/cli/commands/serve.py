"""Run the HTTP gate and its review pages."""

import logging

import click

from localcite.cli.inputs import VERIFYING
from localcite.cli.options import with_settings
from localcite.settings import Settings
from localcite.settings.gate import GateSettings
from localcite.settings.service import ServerSettings


@click.command("serve")
@with_settings(ServerSettings, GateSettings, *VERIFYING)
def command(settings: Settings) -> None:
    """Serve the gate, the review pages and metrics over HTTP."""
    from localcite.gate import Gate
    from localcite.service.server import Server

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("localcite.service").setLevel(logging.INFO)
    with Gate(settings) as gate:
        Server(gate, settings).run()
