import csv
import datetime
import gzip
import io
import json

import numpy
import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from localcite.errors import InputError
from localcite.intake import read_rows
from localcite.intake.files import MAX_RECORD_BYTES
from localcite.intake.rows import rows_in

RECORDS = [
    {"id": "a", "answer": '[1] says "25 days", at the café;\nno more.', "sources": {"1": "x, y"}},
    {"id": "b", "answer": "{Two} [2].", "sources": {"2": "it's z"}, "risk_level": "high"},
]
HEADER = ["id", "answer", "sources", "risk_level"]
CELLS = [
    [at["id"], at["answer"], json.dumps(at["sources"]), at.get("risk_level")] for at in RECORDS
]
LINES = [json.dumps(record, ensure_ascii=False) for record in RECORDS]


def table(rows=(HEADER, *CELLS), **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def rows_of(name, content):
    data = content if isinstance(content, bytes) else content.encode()
    return list(rows_in(io.BytesIO(data), name))


def outcomes(name, content):
    return [(row.position, row.content) for row in rows_of(name, content)]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


SAVED = {
    "json lines": ("a.jsonl", "\n".join(LINES)),
    "mark, CRLF and blank lines": ("a.JSONL", "\ufeff\r\n" + "\r\n \r\n".join(LINES) + "\r\n\r\n"),
    "gzip": ("a.jsonl.gz", gzip.compress("\n".join(LINES).encode())),
    "lines named .json": ("a.json", "\n".join(LINES)),
    "array": ("a.json", json.dumps(RECORDS, indent=2)),
    "array on one line": ("a.jsonl", json.dumps(RECORDS)),
    "array with a record a line": ("-", "[" + ",\n".join(LINES) + "]"),
    "csv": ("a.csv", table()),
    "csv on standard input": ("-", table()),
    "excel's csv": ("a.csv", "\ufeffsep=;\r\n" + table(delimiter=";")),
    "tsv": ("a.tsv", table(delimiter="\t")),
    "title, empty rows and words for names": (
        "a.csv",
        table([["Source", "HR, 2026"], [], ["ID ", "Answer", "SOURCES", "Risk Level"], [], *CELLS]),
    ),
    "trailing separators": ("a.csv", table([[*row, ""] for row in (HEADER, *CELLS, [""] * 4)])),
    "python literals": (
        "a.csv",
        table([HEADER, *([at.get(name) for name in HEADER] for at in RECORDS)]),
    ),
    "xlsx after a sheet of notes": (
        "a.xlsx",
        workbook(
            notes=[["Source", "HR"]], data=[["Title"], [], *([None, *r] for r in (HEADER, *CELLS))]
        ),
    ),
    "xlsx over two sheets": ("a.xlsx", workbook(may=[HEADER, CELLS[0]], june=[HEADER, CELLS[1]])),
}


@pytest.mark.parametrize(("name", "content"), SAVED.values(), ids=SAVED)
def test_files_as_people_save_them_give_the_same_records(name, content):
    assert [row.fields for row in rows_of(name, content)] == RECORDS


def test_parquet_adds_no_keys_from_other_rows(tmp_path):
    records = [{"risk_level": None} | record for record in RECORDS]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), tmp_path / "a.parquet")
    assert [row.fields for row in read_rows(str(tmp_path / "a.parquet"))] == RECORDS


def test_spreadsheet_numbers_and_dates_become_plain_values():
    rows = [["id", "answer", "when"], [41.0, "a", datetime.datetime(2026, 1, 2)]]
    [row] = rows_of("a.xlsx", workbook(data=rows))
    assert json.dumps(row.fields) == '{"id": 41, "answer": "a", "when": "2026-01-02 00:00:00"}'


@given(st.lists(st.text("ab'\"\\ ,[]\né", max_size=40), max_size=5))
def test_a_list_cell_reads_the_same_from_json_python_and_numpy(passages):
    for cell in (json.dumps(passages), repr(passages), str(numpy.array(passages, dtype=object))):
        [row] = rows_of("a.csv", table([["answer", "contexts"], ["a", cell]]))
        assert row.fields["contexts"] == passages


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (b'{"answer": "a",}', "column 16"),
        (b'{"answer": "cut off', "Unterminated string"),
        (b"not json", "column 1"),
        (b"[1, 2]", "must be an object, not list"),
        (b'{"answer": "caf\xe9"}', "not UTF-8 at character 16"),
        (b'{"sources": {"1": "a", "1": "b"}}', "'1' appears twice"),
        (b'{"a": ' + b"[" * 100_000, "nested too deeply"),
        (b'{"a": ' + b"1" * 100_000 + b"}", "digits"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_line_spoils_only_itself(bad, message):
    first, second, third = rows_of("a.jsonl", b"\n".join([bad, LINES[0].encode(), b"", bad]))
    assert (second.fields, third.position) == (RECORDS[0], "line 4")
    with pytest.raises(InputError, match=message):
        _ = first.fields


def test_a_line_over_the_limit_is_skipped_whole():
    first, second = rows_of("a.jsonl", b'{"a": "' + b"x" * MAX_RECORD_BYTES + b'"}\n{"id": 2}')
    assert "over the limit of 64 MiB" in str(first.content)
    assert (second.position, second.fields) == ("line 2", {"id": 2})


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ("a,Yes, it is,[]", "4 cells under 3 columns"),
        ('a,"Yes" it is,[]', "quotation mark is out of place"),
        ('a,Yes,"[\'cut off"', "sources: not valid JSON"),
        ("a,Yes,\"{'1': 'a', '1': 'b'}\"", "sources: "),
    ],
)
def test_a_bad_row_spoils_only_itself(bad, message):
    [(position, error), good] = outcomes("a.csv", f"id,answer,sources\n{bad}\nb,No,[]")
    assert position == "line 2"
    assert message in str(error)
    assert good == ("line 3", {"id": "b", "answer": "No", "sources": []})


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", b'{\n\n  "answer": "a"\n  "sources": []\n}', "line 4, column 3"),
        ("a.csv", b"answer,Answer,sources\na,b,[]", "two columns named answer"),
        ("a.csv", b"a,b\nc,d", "no header"),
        ("a.csv", table().encode("utf-16"), "save it as UTF-8"),
        ("a.xlsx", b"id,answer", "not a readable XLSX"),
        ("a.parquet", b"id,answer", "not a readable Parquet"),
        ("a.jsonl.gz", gzip.compress(LINES[0].encode())[:-9], "ended before"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_is_named(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        list(read_rows(str(tmp_path / name)))
