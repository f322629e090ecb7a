"""What `verify` and `batch` share: how to read answers, log them and stop."""

import functools
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import click

from localcite.case import Case
from localcite.cli.options import Command
from localcite.intake import Library
from localcite.intake.stacks import STACKS
from localcite.render.printable import printable
from localcite.report import Report
from localcite.settings import Settings
from localcite.settings.gate import StoreSettings
from localcite.settings.judge import JudgeSettings
from localcite.settings.policy import PolicySettings
from localcite.settings.screen import ScreenSettings

INTERRUPTED = 130
VERIFYING = (PolicySettings, ScreenSettings, JudgeSettings, StoreSettings)


def with_inputs(command: Command) -> Command:
    """Add `--from` and `--sources`, and call the command with `stack` and `library`."""

    @click.option(
        "--from",
        "stack",
        type=click.Choice(sorted(STACKS), case_sensitive=False),
        metavar="STACK",
        help=f"What wrote the input: {', '.join(sorted(STACKS))}. Default: told by its shape.",
    )
    @click.option(
        "--sources",
        "places",
        metavar="PATH",
        multiple=True,
        help="A folder of documents, or one document: text, Markdown, HTML, PDF or DOCX.",
    )
    @functools.wraps(command)
    def run(places: Sequence[str], **arguments: Any) -> None:
        command(library=Library(places, warn) if places else None, **arguments)

    return run


@contextmanager
def open_log(settings: Settings) -> Iterator[Callable[[Case, Report], object]]:
    """A function that logs a report, if a store is set."""
    if not settings.store:
        yield lambda case, report: None
        return
    from localcite.store import Store

    with Store.open(settings) as store:
        yield store.record


@contextmanager
def interruptible(message: str) -> Iterator[None]:
    """End at Ctrl-C with one line, even where a library wraps it in an error of its own."""
    interrupted = False

    def interrupt(*_: object) -> None:
        nonlocal interrupted
        interrupted = True
        raise KeyboardInterrupt

    previous = signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        if interrupted:
            warn(message)
            os._exit(INTERRUPTED)  # A normal exit would wait for the judge's threads.
        signal.signal(signal.SIGINT, previous)


def warn(message: str) -> None:
    click.echo(f"localcite: {printable(' '.join(message.split()))}", err=True)
