"""Runs a batch: keeps what an earlier run finished, and verifies the rest."""

import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from localcite.batch.exports import EXPORTS
from localcite.batch.failures import FailureWatch, has_failures
from localcite.batch.journal import EXISTS_ALREADY, Journal, replacing, writing
from localcite.batch.lines import write_lines
from localcite.batch.records import Records
from localcite.batch.summary import Summary, Tally
from localcite.case import Case
from localcite.errors import InputError
from localcite.intake.files import STANDARD_STREAM, suffix_of
from localcite.report import Rejected, Report

VerifyMany = Callable[[Iterable[Case | Rejected]], Iterator[Report | Rejected]]
Pair = tuple[Case | Rejected, Report | Rejected]


def is_resumable(output: str) -> bool:
    """Standard output, pipes and devices cannot be read back."""
    path = Path(output)
    is_device = path.absolute().parent in (Path("/dev"), Path("/dev/fd"))
    return not (output == STANDARD_STREAM or is_device or path.is_fifo())


def check_output_name(output: str) -> None:
    """Refuse a name that promises a format which batch does not write."""
    suffix = suffix_of(output)
    if suffix in (".xlsx", ".tsv", ".html") or (
        suffix in EXPORTS and output.lower().endswith("gz")
    ):
        raise InputError(f"{output}: the output can be .jsonl, .jsonl.gz, .csv or .parquet")


@dataclass
class Batch:
    records: Records
    verify_many: VerifyMany
    fingerprint: str
    """Changes with anything that can change a verdict, or where it is logged."""
    log: Callable[[Case, Report], object] = lambda case, report: None
    """Called with each new report before it is written."""
    on_record: Callable[[], None] = lambda: None
    failures: FailureWatch = field(default_factory=FailureWatch, init=False)
    _tally: Tally = field(default_factory=Tally, init=False)

    def run(self, output: str) -> Summary:
        if is_resumable(output):
            self._write_file(Path(output))
        elif output == STANDARD_STREAM:
            write_lines(self._new_results(self.records), sys.stdout.buffer)
        else:
            with writing(Path(output)), Path(output).open("ab") as stream:
                write_lines(self._new_results(self.records), stream)
        return self._tally.summary()

    def _write_file(self, output: Path) -> None:
        export = EXPORTS.get(output.suffix.lower())
        reports = output.with_name(f"{output.name}.jsonl") if export else output
        if export and _has_content(output) and not _has_content(reports):
            raise InputError(f"{output}: {EXISTS_ALREADY}")
        identity = {"input": self.records.checksum, "settings": self.fingerprint}
        with Journal.open(reports, identity) as journal:
            if any(map(has_failures, journal)):
                journal.rewrite(self._with_failures_judged_again(journal))
            cases = iter(self.records)
            for case, result in _finished(journal, cases):
                self._count(case, result, resumed=True)
            journal.append(self._new_results(cases))
            if export and not _is_newer(output, reports):
                with replacing(output) as file:
                    export(journal, file)

    def _with_failures_judged_again(self, journal: Journal) -> Iterator[Report | Rejected]:
        """Never stops early, or records that always fail would keep the rest waiting for ever."""
        finished = _finished(journal, iter(self.records))
        fresh = self._verified(case for case, result in finished if has_failures(result))
        with closing(fresh):
            for earlier in journal:
                yield next(fresh)[1] if has_failures(earlier) else earlier

    def _new_results(self, cases: Iterable[Case | Rejected]) -> Iterator[Report | Rejected]:
        with closing(self._verified(cases)) as verified:
            for case, result in verified:
                yield result
                self._count(case, result, resumed=False)
                self.failures.check_recent()

    def _verified(self, cases: Iterable[Case | Rejected]) -> Generator[Pair, None, None]:
        waiting: deque[Case | Rejected] = deque()

        def handed_over() -> Iterator[Case | Rejected]:
            for case in cases:
                waiting.append(case)
                yield case

        for result in self.verify_many(handed_over()):
            case = waiting.popleft()
            if isinstance(case, Case) and isinstance(result, Report):
                self.log(case, result)
            yield case, result

    def _count(self, case: Case | Rejected, result: Report | Rejected, *, resumed: bool) -> None:
        self._tally.add(case, result, resumed=resumed)
        self.failures.add(result, resumed=resumed)
        self.on_record()


def _finished(journal: Journal, cases: Iterator[Case | Rejected]) -> Iterator[Pair]:
    """Each line of the output with its case, leaving `cases` at the first unfinished one."""
    for number, result in enumerate(journal, start=1):
        case = next(cases, None)
        if case is None or case.id != result.id:
            raise journal.altered(number)
        yield case, result


def _has_content(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0


def _is_newer(export: Path, reports: Path) -> bool:
    return _has_content(export) and export.stat().st_mtime_ns >= reports.stat().st_mtime_ns
