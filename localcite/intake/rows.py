"""Streams the rows of any supported file."""

from collections.abc import Iterator
from itertools import chain
from typing import IO

from localcite.intake.files import (
    as_text,
    bounded_lines,
    display_name,
    naming,
    open_bytes,
    suffix_of,
)
from localcite.intake.json_rows import json_rows
from localcite.intake.row import Row
from localcite.intake.tables import delimited_rows, parquet_rows, workbook_rows

_BINARY_READERS = {".xlsx": workbook_rows, ".xlsm": workbook_rows, ".parquet": parquet_rows}
_TEXT_READERS = {
    ".csv": delimited_rows,
    ".tsv": delimited_rows,
    ".json": json_rows,
    ".jsonl": json_rows,
    ".ndjson": json_rows,
}
TABLE_SUFFIXES = {*_BINARY_READERS, ".csv", ".tsv"}


def read_rows(path: str) -> Iterator[Row]:
    """Each record of a JSON, JSON Lines, CSV, TSV, XLSX or Parquet file; `-` is standard input.

    Field names come in lower case with underscores, and empty cells are left out. A fault of the
    whole file raises `InputError` here; a fault of one row raises it from that row's `fields`.
    """
    with naming(display_name(path)), open_bytes(path) as stream:
        yield from rows_in(stream, path)


def rows_in(stream: IO[bytes], path: str) -> Iterator[Row]:
    """As `read_rows`, for a file that is open already. The path only tells its format."""
    suffix = suffix_of(path)
    if suffix in _BINARY_READERS:
        yield from _BINARY_READERS[suffix](stream)
        return
    with as_text(stream, path) as text:
        yield from _TEXT_READERS.get(suffix, _json_or_delimited_rows)(bounded_lines(text))


def _json_or_delimited_rows(lines: Iterator[str]) -> Iterator[Row]:
    for blank, line in enumerate(lines):
        if line.strip():
            reader = json_rows if line.lstrip().startswith(("{", "[")) else delimited_rows
            yield from reader(chain(("\n" for _ in range(blank)), [line], lines))
            return
