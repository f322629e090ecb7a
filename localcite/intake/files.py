"""Opens a file or standard input, within a size limit and with one-line errors."""

import gzip
import io
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO, TextIO

from localcite.errors import InputError

STANDARD_STREAM = "-"
MAX_RECORD_BYTES = 64 * 2**20
MAX_UNZIPPED_BYTES = 2**30
TOO_LARGE = f"over the limit of {MAX_RECORD_BYTES // 2**20} MiB"


def display_name(path: str) -> str:
    return "standard input" if path == STANDARD_STREAM else path


def suffix_of(path: str) -> str:
    """The extension in lower case, not counting `.gz`."""
    return Path(path.lower().removesuffix(".gz")).suffix


@contextmanager
def naming(place: str) -> Iterator[None]:
    """Put the place in front of any input error raised inside."""
    try:
        yield
    except (InputError, OSError, EOFError, zlib.error) as error:
        raise InputError(f"{place}: {getattr(error, 'strerror', None) or error}") from None


@contextmanager
def parsing(kind: str) -> Iterator[None]:
    """Word whatever a format's library raises: few of them have one family of errors."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"not a readable {kind} file ({error})") from None


@contextmanager
def open_bytes(path: str) -> Iterator[IO[bytes]]:
    piped = path == STANDARD_STREAM
    with nullcontext(sys.stdin.buffer) if piped else Path(path).open("rb") as stream:
        yield stream


@contextmanager
def as_text(stream: IO[bytes], path: str, newline: str | None = None) -> Iterator[TextIO]:
    """Decode as UTF-8. Bad bytes wait for `checked`, so that they spoil only their own record."""
    unzipped = gzip.GzipFile(fileobj=stream) if path.lower().endswith(".gz") else stream
    text = io.TextIOWrapper(unzipped, "utf-8-sig", "surrogateescape", newline)
    try:
        yield text
    finally:
        if not text.closed:
            text.detach()


def checked(text: str) -> str:
    """Refuse a record's text if it is too large or was not UTF-8."""
    try:
        if len(text) > MAX_RECORD_BYTES or len(text.encode()) > MAX_RECORD_BYTES:
            raise InputError(TOO_LARGE)
    except UnicodeEncodeError as error:
        raise InputError(f"not UTF-8 at character {error.start + 1}; save it as UTF-8") from None
    return text


def read_text(path: str) -> str:
    with open_bytes(path) as stream, as_text(stream, path) as text:
        return checked(text.read(MAX_RECORD_BYTES + 1))


def bounded_lines(text: TextIO) -> Iterator[str]:
    """Each line. One past the limit is cut just there, for `checked` to refuse."""
    while line := text.readline(MAX_RECORD_BYTES + 1):
        yield line
        while len(line) > MAX_RECORD_BYTES and not line.endswith(("\n", "\r")):
            line = text.readline(MAX_RECORD_BYTES + 1)


def limit_unzipped_size(stream: IO[bytes]) -> None:
    """Office files are archives, and a small one can unpack to any size."""
    with zipfile.ZipFile(stream) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNZIPPED_BYTES:
            raise InputError(f"unpacks to over the limit of {MAX_UNZIPPED_BYTES // 2**30} GiB")
