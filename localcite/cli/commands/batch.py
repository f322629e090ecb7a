"""Check many answers."""

import hashlib
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from localcite.cli.inputs import VERIFYING, interruptible, open_log, with_inputs
from localcite.cli.options import with_settings
from localcite.errors import InputError
from localcite.intake import Library
from localcite.render.printable import printable
from localcite.settings import Settings

if TYPE_CHECKING:
    from localcite.batch.summary import Summary


@click.command("batch")
@click.argument("file")
@click.option(
    "--output",
    "-o",
    metavar="FILE",
    default="-",
    help="One report a line (.jsonl, .jsonl.gz), or one citation a row (.csv, .parquet)."
    " Default: standard output, which cannot be resumed.",
)
@click.option("--summary", "page", metavar="FILE.html", help="Also write the summary as a page.")
@click.option("--ray", metavar="ADDRESS", help="Verify on the Ray cluster at HOST:PORT, or auto.")
@with_inputs
@with_settings(*VERIFYING)
def command(
    file: str,
    output: str,
    page: str | None,
    ray: str | None,
    stack: str | None,
    library: Library | None,
    settings: Settings,
) -> None:
    """Check many answers. If it is stopped, the same command resumes it.

    FILE is JSON Lines (gzipped too), JSON, CSV, TSV, XLSX or Parquet; - is standard input.
    Exits 0 when every record got a report, 2 if any was bad, 3 if a model or the store fails.
    """
    from localcite.batch.journal import replacing
    from localcite.batch.records import Records
    from localcite.batch.run import Batch, VerifyMany, check_output_name, is_resumable

    check_output_name(output)
    if page:
        _check_page_name(Path(page))
    resumable = is_resumable(output)
    with (
        interruptible("interrupted; the same command resumes" if resumable else "interrupted"),
        Records.open(file, stack, library, resumable=resumable) as records,
    ):
        from localcite.verifier import Verifier

        verifier = Verifier(settings)
        verify_many: VerifyMany = verifier.verify_many
        if ray:
            from localcite.batch.cluster import Cluster

            verify_many = Cluster(ray, verifier).verify_many
        fingerprint = f"{verifier.fingerprint} {_log_fingerprint(settings)}"
        with open_log(settings) as log, _progress(records.count, output) as advance:
            batch = Batch(records, verify_many, fingerprint, log, advance)
            summary = batch.run(output)
    click.echo(printable("\n".join(_describe(summary))), err=True)
    if page:
        from localcite.render.html import summary_html

        with replacing(Path(page)) as html:
            html.write(summary_html(summary).encode())
    batch.failures.check_all()
    sys.exit(InputError.exit_status if summary.rejected else 0)


def _check_page_name(page: Path) -> None:
    """The page is overwritten, so it must not be mistaken for the input or the output."""
    if page.suffix.lower() not in (".html", ".htm") or not page.parent.is_dir():
        raise InputError(f"--summary: expected an .html file in a folder that exists, not {page}")


def _log_fingerprint(settings: Settings) -> str:
    """Resuming into another store would leave the earlier records out of it."""
    where = (settings.store, settings.pipeline) if settings.store else None
    return hashlib.sha256(ascii(where).encode()).hexdigest()[:8]


@contextmanager
def _progress(total: int | None, output: str) -> Iterator[Callable[[], None]]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    with Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=console,
        transient=True,
        refresh_per_second=2,
        redirect_stdout=False,
        disable=not console.is_terminal or (output == "-" and sys.stdout.isatty()),
    ) as progress:
        task = progress.add_task("Verifying", total=total)
        yield lambda: progress.advance(task)


def _describe(summary: "Summary") -> Iterator[str]:
    notes = {
        "from an earlier run": summary.resumed,
        "rejected": summary.rejected,
        "abstained": summary.abstained,
    }
    yield f"Records    {_counts({'in all': summary.records} | notes)}"
    yield f"Decisions  {_counts(dict(summary.decisions.items()))}"
    yield f"Citations  {_counts(dict(summary.classifications.items()))}"
    if summary.scoring_failures:
        yield f"Failures   {summary.scoring_failures:,} not judged; the same command tries again"
    yield (
        f"Speed      {summary.answers_per_second:,.1f} answers and"
        f" {summary.claims_per_second:,.1f} claims a second, over {summary.seconds:,.1f} s"
    )
    if summary.worst_sources:
        yield "Worst sources (citations not accurate)"
    for source in summary.worst_sources:
        name = " ".join(source.name.split())[:100]
        poisoned = ", poisoned" if source.poisoned else ""
        yield f"  {source.inaccurate:,} of {source.citations:,}{poisoned}: {name}"


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items() if count) or "none"
