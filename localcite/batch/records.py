"""A batch's input, as cases."""

import hashlib
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import IO, Self

from localcite.case import MAX_LABEL_CHARACTERS, Case
from localcite.errors import InputError
from localcite.intake import Library, Row, to_case
from localcite.intake.files import STANDARD_STREAM, display_name, naming, open_bytes
from localcite.intake.rows import rows_in
from localcite.report import Rejected


@dataclass
class Records:
    path: str
    stream: IO[bytes]
    stack: str | None
    library: Library | None
    checksum: str = field(default_factory=lambda: uuid.uuid4().hex)
    """Of the input and its documents. Random for input that is read only once."""
    count: int | None = None

    @classmethod
    @contextmanager
    def open(
        cls, path: str, stack: str | None, library: Library | None, *, resumable: bool
    ) -> Iterator[Self]:
        """Resumable input is read through first, to identify it and to find a damaged file."""
        with ExitStack() as opened:
            with naming(display_name(path)):
                stream = opened.enter_context(open_bytes(path))
                if resumable and (path == STANDARD_STREAM or not stream.seekable()):
                    piped, stream = stream, opened.enter_context(tempfile.TemporaryFile())
                    shutil.copyfileobj(piped, stream)
            records = cls(path, stream, stack, library)
            if resumable:
                records._survey()
            yield records

    def __iter__(self) -> Iterator[Case | Rejected]:
        """From the start. One pass must be finished with before the next begins."""
        if self.count is not None:
            self.stream.seek(0)
        for number, row in enumerate(self._rows(), start=1):
            yield self._case(row, made_up_id=f"{self.checksum[:12]}-{number}")

    def _rows(self) -> Iterator[Row]:
        with naming(display_name(self.path)):
            rows = rows_in(self.stream, self.path)
            if (first := next(rows, None)) is None:
                raise InputError("holds no records")
            yield first
            yield from rows

    def _survey(self) -> None:
        self.stream.seek(0)
        digest = hashlib.file_digest(self.stream, "sha256")  # type: ignore[call-overload]
        digest.update(f"{self.stack} {self.library and self.library.checksum()}".encode())
        self.checksum = digest.hexdigest()
        self.stream.seek(0)
        self.count = sum(1 for _ in self._rows())

    def _case(self, row: Row, made_up_id: str) -> Case | Rejected:
        given_id = None
        try:
            given_id = row.fields.get("id")
            record = row.fields | ({"id": made_up_id} if given_id is None else {})
            return to_case(record, self.stack, self.library)
        except InputError as error:
            shown_id = _writable(given_id) if isinstance(given_id, str | int | float) else None
            return Rejected(id=shown_id, error=_writable(f"{row.position}: {error}"))


def _writable(value: object) -> str:
    return str(value)[:MAX_LABEL_CHARACTERS].encode(errors="backslashreplace").decode()
