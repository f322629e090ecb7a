"""The output file, which is also the record of how far a batch has come."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Self

from filelock import FileLock, Timeout
from pydantic import ValidationError

from localcite.batch.lines import from_line, write_lines
from localcite.errors import InputError, LocalciteError
from localcite.intake.files import naming
from localcite.report import Rejected, Report

EXISTS_ALREADY = "exists already; remove it or choose another --output"


class Journal:
    """A line counts once its line end is written, so a kill can tear only the last one."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @classmethod
    @contextmanager
    def open(cls, path: Path, identity: dict[str, str]) -> Iterator[Self]:
        """Lock the file, and refuse it if it holds the work of a batch with another identity."""
        if not path.parent.is_dir():
            raise InputError(f"{path.parent}: no such folder")
        lock = FileLock(_beside(path.resolve(), ".lock"), blocking=False)
        with naming(str(path)):
            try:
                lock.acquire()
            except Timeout:
                raise InputError("another batch is writing to it") from None
        try:
            with naming(str(path)):
                _claim(path, identity)
            yield cls(path)
        finally:
            with suppress(OSError):  # Windows cannot remove an open file.
                Path(lock.lock_file).unlink()
            lock.release()

    def __iter__(self) -> Iterator[Report | Rejected]:
        with self.path.open("rb") as lines:
            for number, line in enumerate(lines, start=1):
                try:
                    yield from_line(line)
                except ValidationError:
                    raise self.altered(number) from None

    def altered(self, line: int) -> InputError:
        return InputError(f"{self.path}: line {line} is not as batch wrote it, so it cannot resume")

    def append(self, results: Iterable[Report | Rejected]) -> None:
        with writing(self.path), self.path.open("ab") as file:
            write_lines(results, file)
            os.fsync(file.fileno())

    def rewrite(self, results: Iterable[Report | Rejected]) -> None:
        with replacing(self.path) as file:
            write_lines(results, file)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise LocalciteError(f"{error.filename or path}: {error.strerror or error}") from None


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """The file changes all at once, or not at all."""
    path = path.resolve()
    draft = _beside(path, ".partial")
    with writing(path):
        try:
            with draft.open("wb") as file:
                if path.exists():
                    draft.chmod(path.stat().st_mode)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def _claim(path: Path, identity: dict[str, str]) -> None:
    manifest = _beside(path, ".resume")
    with path.open("a+b") as file:
        if not file.tell():
            with replacing(manifest) as draft:
                draft.write(json.dumps(identity).encode())
            return
        try:
            earlier = dict(json.loads(manifest.read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):
            raise InputError(EXISTS_ALREADY) from None
        if changed := [name for name, value in identity.items() if earlier.get(name) != value]:
            raise InputError(
                f"holds the results of other {' and '.join(changed)};"
                " remove it or choose another --output"
            )
        file.seek(0)
        whole = sum(len(line) for line in file if line.endswith(b"\n"))
        if whole < file.tell():
            file.truncate(whole)


def _beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)
