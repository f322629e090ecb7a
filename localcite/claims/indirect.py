"""Citations made through a footnote's definition or a table's "Source" column."""

import re

from localcite.claims.blocks import Block, Kind
from localcite.claims.ids import SourceIds
from localcite.claims.markers import Mark

_DEFINITION = re.compile(r"^[-* ]{0,4}\[(\^?[\w-]{1,40})\]:? +(\S.{0,300})$", re.MULTILINE)


def define_footnotes(text: str, sources: SourceIds) -> None:
    """Let `[^a]` cite the source that its definition, `[^a]: policy.pdf`, names."""
    for label, definition in _DEFINITION.findall(text):
        for name in (definition, *re.split(r"[,()\[\]<>]| - ", definition)):
            name = name.strip(" .\r")
            if not name.isdecimal() and (ids := sources.find(name)):
                sources.alias(label, ids)


def source_column_marks(text: str, blocks: list[Block], sources: SourceIds) -> list[Mark]:
    """Bare ids in a table's "Source" column."""
    marks = []
    for row in blocks:
        if row.kind is Kind.ROW and row.parent:
            for (a, b), (start, end) in zip(row.parent.cells, row.cells, strict=False):
                is_column = b - a < 20 and re.match(r"(?i)\W*(?:source|citation|ref)", text[a:b])
                if is_column and re.fullmatch(r"[\w.,#=/-]+(?:(?<=,) [\w.-]+,?)*", text[start:end]):
                    ids = sources.read(text[start:end], bracketed=True)
                    marks += [Mark(start, end, tuple(ids))] if ids else []
    return marks
