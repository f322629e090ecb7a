"""The `localcite` command. Each module in `commands` is one subcommand, named `command`."""

import ast
import importlib
import pkgutil
import sys
from importlib.resources import files
from typing import Any

import click

from localcite.cli import commands
from localcite.errors import LocalciteError
from localcite.render.printable import printable


class _Commands(click.Group):
    """Imports only the subcommand that runs, and turns our errors into one line."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name for module in pkgutil.iter_modules(commands.__path__)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{commands.__name__}.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """List each by its module's docstring, since importing them all would make help slow."""
        rows = []
        for name in self.list_commands(ctx):
            source = files(commands).joinpath(f"{name}.py").read_bytes()
            rows.append((name, ast.get_docstring(ast.parse(source)) or ""))
        with formatter.section("Commands"):
            formatter.write_dl(rows)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except LocalciteError as error:
            click.echo(f"localcite: {printable(' '.join(str(error).split()))}", err=True)
            sys.exit(error.exit_status)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="localcite", prog_name="localcite")
def main() -> None:
    """Check the citations in AI answers, on your own machines."""
