"""Read a table row with its headers."""

import re
from collections.abc import Iterator

from localcite.claims.blocks import Block
from localcite.claims.clauses import Part
from localcite.claims.framing import unframed
from localcite.claims.grammar import is_clause
from localcite.claims.prose import Prose
from localcite.text import WORD

_LONGEST_HEADER = 200


def row_parts(prose: Prose, header: Block, row: Block) -> Iterator[Part]:
    """A row as "first cell: header is value", cut wherever a cell has its own marker."""
    label = prose.plain(*row.cells[0]) if row.cells else ""
    marks = prose.marks_in(row.start, row.end)
    cited_up_to = marks[-1].start if marks else 0
    values: list[str] = []
    start = row.start
    for column, (first, last) in enumerate(row.cells[1:], start=1):
        value, title = unframed(prose.plain(first, last)), _title(prose, header, column)
        if re.search(r"[^\s—–-]", value):
            values.append(f"{title} is {value}" if title and not is_clause(value) else value)
        ends_claim = values and last < cited_up_to and prose.marks_in(first, last)
        if ends_claim and WORD.search(prose.plain(last, min(cited_up_to, last + _LONGEST_HEADER))):
            yield Part(start, last, _joined(label, values))
            start, values, label = last, [], label[:_LONGEST_HEADER]
    text = _joined(label, values)
    if WORD.search(text) or prose.marks_in(start, row.end):
        yield Part(start, row.end, text)


def _title(prose: Prose, header: Block, column: int) -> str:
    start, end = header.cells[column] if column < len(header.cells) else (0, 0)
    return prose.plain(start, min(end, start + _LONGEST_HEADER))


def _joined(label: str, values: list[str]) -> str:
    return ": ".join(filter(None, [label, "; ".join(value.rstrip(".") for value in values)]))
