"""Reads each row of a table as a sentence that names its columns."""

import html
import re
from collections.abc import Iterator

from localcite.evidence.prose import as_sentence, cut_prose
from localcite.evidence.types import Piece

_MAX_ROW_CHARACTERS = 1_500

_DELIMITED_ROW = r"(?=[^\n]*(?:\||\S\t+\S))[^\n]*+"
_ROW_MARKUP = r"<tr\b(?:(?!<tr\b|</table>).)*+"
_TABLE = re.compile(
    rf"(?P<html>(?:{_ROW_MARKUP})++)|^{_DELIMITED_ROW}(?:\n{_DELIMITED_ROW})+",
    re.MULTILINE | re.DOTALL | re.IGNORECASE,
)
_HTML_ROW = re.compile(_ROW_MARKUP, re.DOTALL | re.IGNORECASE)
_HTML_CELL = re.compile(r"<t[dh]\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_LINE = re.compile(r"[^\r\n]+")
_HEADER_MARK = re.compile(r"<th\b|--", re.IGNORECASE)
_RULE = re.compile(r"[-:=+|\s]+")


def cut_tables_and_prose(text: str) -> Iterator[Piece]:
    position = 0
    # The search costs more than the rest of the cutting, and most sources have no table.
    tables = _TABLE.finditer(text) if re.search(r"[|\t]|<tr", text, re.IGNORECASE) else ()
    for table in tables:
        yield from cut_prose(text, position, table.start())
        yield from _cut_table(text, table)
        position = table.end()
    yield from cut_prose(text, position, len(text))


def _cut_table(text: str, table: re.Match[str]) -> Iterator[Piece]:
    headers: list[str] = []
    is_html = table["html"] is not None
    has_header = bool(_HEADER_MARK.search(table[0]))
    for row in (_HTML_ROW if is_html else _LINE).finditer(text, *table.span()):
        if _RULE.fullmatch(row[0]):
            continue
        cells = _cells(row[0], is_html)
        if len(cells) == 2 and not has_header:
            cells = [": ".join(cells)]  # Two bare columns are more often names and values.
        elif len(cells) == len(headers):
            pairs = zip(headers, cells, strict=True)
            cells = [f"{name}: {cell}" if name else cell for name, cell in pairs if cell]
        elif not headers:
            headers = cells
        reading = as_sentence("; ".join(filter(None, cells)))
        if len(reading) > _MAX_ROW_CHARACTERS:
            yield from cut_prose(text, *row.span())
        else:
            yield Piece(*row.span(), reading)


def _cells(row: str, is_html: bool) -> list[str]:
    if is_html:
        cells = [html.unescape(cell) for cell in _HTML_CELL.split(row)[1:] or [row]]
    elif "|" in row:
        cells = row.strip().removeprefix("|").removesuffix("|").split("|")
    else:
        cells = row.split("\t")
    return [_TAG.sub("", cell).strip() for cell in cells]
