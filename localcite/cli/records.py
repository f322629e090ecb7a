"""What the commands that read the store have in common."""

import getpass
import json
import os
import re
import sys
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

import click

from localcite.errors import InputError
from localcite.render.printable import printable
from localcite.settings import Settings

if TYPE_CHECKING:
    from localcite.store import Store


def moment(given: str) -> datetime:
    """An ISO date or time, in UTC unless it says otherwise, or an age such as 90d or 12h."""
    try:
        if age := re.fullmatch(r"(\d+) ?(d|days?|h|hours?)", given.strip().lower()):
            hours = int(age[1]) * (24 if age[2].startswith("d") else 1)
            return datetime.now(UTC) - timedelta(hours=hours)
        parsed = datetime.fromisoformat(given.strip())
        return parsed.replace(tzinfo=parsed.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        raise ValueError(
            f"{given!r} is not a date such as 2026-03-01 or an age such as 90d"
        ) from None


def _login() -> str | None:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return None


format_option = click.option(
    "--format", "view", type=click.Choice(["text", "json"]), default="text"
)
pipeline_option = click.option("--pipeline", help="Only this pipeline. Default: all of them.")
since_option = click.option("--since", type=moment, help="A date, or an age such as 7d.")
output_option = click.option("--output", metavar="FILE", default="-", help="A new file to write.")
limit_option = click.option("--limit", type=click.IntRange(1, 10**9), default=50, show_default=True)
by_option = click.option(
    "--by", "actor", metavar="NAME", default=_login, required=True, help="Default: your login."
)


def existing_store(settings: Settings) -> "Store":
    """A mistyped path must be an error, not a new, empty and perfectly intact log."""
    from localcite.store import Store

    return Store.open(settings, create=False)


def say(text: str = "") -> None:
    click.echo(printable(text))


def one_line(text: object) -> str:
    return " ".join(str(text).split())


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    cells = [
        [printable(one_line("-" if c is None else c)) for c in row] for row in (headings, *rows)
    ]
    widths = [min(max(map(len, column)), 40) for column in zip(*cells, strict=True)]
    for row in cells:
        click.echo("  ".join(map(str.ljust, row, widths)).rstrip())


def print_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2))


def write_lines(rows: Iterable[object], path: str = "-") -> int:
    """Write JSON Lines to standard output, or to a new file that only its owner can read."""
    count = 0
    try:
        with (
            nullcontext(sys.stdout)
            if path == "-"
            else open(path, "x", encoding="utf-8", opener=_private)
        ) as file:
            for row in rows:
                file.write(json.dumps(row) + "\n")
                count += 1
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    return count


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
