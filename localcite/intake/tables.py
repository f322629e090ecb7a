"""Reads CSV, TSV, XLSX and Parquet as people and programs save them."""

import csv
import datetime
import decimal
import warnings
from collections.abc import Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import IO, Any

from localcite.errors import InputError
from localcite.intake.cells import cell_value, header_score
from localcite.intake.files import MAX_RECORD_BYTES, checked, limit_unzipped_size, parsing
from localcite.intake.row import Row, field_name

MAX_ROWS_ABOVE_HEADER = 30
_SEPARATORS = ",;\t|"
_LONGEST_HEADER = 20_000
_NO_HEADER = (
    f"no header among the first {MAX_ROWS_ABOVE_HEADER} rows;"
    " it should name columns such as answer and sources"
)


def delimited_rows(lines: Iterator[str]) -> Iterator[Row]:
    """The header and the separator are whichever line and character name the most columns."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_BYTES))
    head = list(islice(lines, MAX_ROWS_ABOVE_HEADER))
    if not any(line.strip() for line in head):
        return
    candidates = (
        (
            next(csv.reader([line[:_LONGEST_HEADER]], delimiter=mark, skipinitialspace=True)),
            at,
            mark,
        )
        for at, line in enumerate(head)
        for mark in _SEPARATORS
    )
    header, above, separator = max(candidates, key=lambda candidate: header_score(candidate[0]))
    if not header_score(header):
        checked(head[0])
        raise InputError(_NO_HEADER)
    columns = _columns(header)
    body = chain(head[above + 1 :], lines)
    reader = csv.reader(body, delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        position = f"line {above + reader.line_num + 2}"
        try:
            cells = next(reader, None)
        except csv.Error as error:
            yield Row(position, InputError(f"a quotation mark is out of place ({error})"))
            continue
        if cells is None:
            return
        if any(cell.strip() for cell in cells):
            yield Row.read(position, _record, columns, cells)


def workbook_rows(stream: IO[bytes]) -> Iterator[Row]:
    """The rows of every visible sheet that has a header; sheets of notes have none."""
    import openpyxl
    from openpyxl.utils.escape import unescape

    with parsing("XLSX"):
        limit_unzipped_size(stream)
        with warnings.catch_warnings(action="ignore"):
            workbook = openpyxl.load_workbook(stream, read_only=True, data_only=True)
        sheets = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
        tables = [(sheet, *_find_header(sheet)) for sheet in sheets]
        best = max((header_score(header) for _, _, header in tables), default=0)
        if not best:
            raise InputError(_NO_HEADER)
        tables = [table for table in tables if header_score(table[2]) >= min(best, 2)]
        for sheet, above, header in tables:
            prefix = f"sheet {sheet.title}, " if len(tables) > 1 else ""
            columns = _columns(header)
            for number, row in enumerate(sheet.iter_rows(above + 2, values_only=True), above + 2):
                cells = [unescape(cell) if isinstance(cell, str) else cell for cell in row]
                if not all(map(_is_empty, cells)):
                    yield Row.read(f"{prefix}row {number}", _record, columns, cells)


def parquet_rows(stream: IO[bytes]) -> Iterator[Row]:
    import pyarrow.parquet

    with parsing("Parquet"):
        file = pyarrow.parquet.ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
        columns = _columns(file.schema_arrow.names)
        batches = file.iter_batches(batch_size=64, use_threads=False)
        rows = (row for batch in batches for row in batch.to_pylist(maps_as_pydicts="strict"))
        for number, row in enumerate(rows, start=1):
            yield Row.read(f"row {number}", _record, columns, list(row.values()))


def _find_header(sheet: Any) -> tuple[int, Sequence[object]]:
    sheet.reset_dimensions()  # Some exporters state a wrong size, which would hide rows.
    head = sheet.iter_rows(max_row=MAX_ROWS_ABOVE_HEADER, values_only=True)
    return max(enumerate(head), key=lambda numbered: header_score(numbered[1]), default=(0, ()))


def _columns(header: Sequence[object]) -> list[str]:
    names = ["" if cell is None else field_name(str(cell)) for cell in header]
    for name in names:
        if header_score([name]) and names.count(name) > 1:
            raise InputError(f"the header has two columns named {name}")
    return names


def _record(columns: list[str], cells: Sequence[object]) -> dict[str, object]:
    record = {}
    for column, cell in zip_longest(columns, cells):
        if _is_empty(cell):
            continue
        if column is None:
            raise InputError(
                f"{len(cells)} cells under {len(columns)} columns;"
                " a cell that holds the separator needs quotation marks"
            )
        if column:
            record[column] = cell_value(column, _plain(cell))
    return record


def _is_empty(cell: object) -> bool:
    return cell is None or cell != cell or (isinstance(cell, str) and not cell.strip())


def _plain(cell: object) -> object:
    """The value as JSON would hold it."""
    match cell:
        case str():
            return checked(cell).replace("\r\n", "\n").replace("\r", "\n").strip()
        case float() if cell.is_integer():
            return int(cell)
        case datetime.date() | datetime.time() | datetime.timedelta() | decimal.Decimal():
            return str(cell)
        case list():
            return [_plain(item) for item in cell]
        case dict():
            # Parquet gives every row the keys of all rows, with nulls for those it lacks.
            return {key: _plain(item) for key, item in cell.items() if item is not None}
    return cell
