"""Find the bare reference lists and footnote definitions of an answer."""

import re

from localcite.claims.blocks import Block, Kind
from localcite.claims.ids import SourceIds
from localcite.claims.prose import Prose
from localcite.claims.skipping import after_references_title, is_reference
from localcite.text import WORD

_DEFINITION = re.compile(r"\[[^\[\]]{1,100}\]: ")


def reference_blocks(blocks: list[Block], prose: Prose, sources: SourceIds) -> set[Block]:
    """The blocks that only name documents. Prose under "Sources:" is still checked."""
    found: set[Block] = set()
    cited: set[str] = set()
    under_title = False
    for block in blocks:
        line = prose.plain(block.start, min(block.end, block.start + 1000))
        marks = prose.marks_in(block.start, block.end)
        ids = {source_id for mark in marks for source_id in mark.ids}
        rest = after_references_title(line)
        if rest is not None:
            under_title, line = True, rest.strip()
        elif block.kind is Kind.HEADING or line.endswith(":"):
            under_title = False
        opens_with_marker = bool(marks) and marks[0].start == block.start
        is_listed = (
            under_title
            or _DEFINITION.match(prose.answer, block.start)
            or (opens_with_marker and ids <= cited and not block.parent and WORD.search(line))
        )
        # "Source: [1]" is the only citation of what precedes it, unless that was cited already.
        cites = (
            rest is not None
            and not ids <= cited
            and not WORD.search(line.replace("the passage", ""))
        )
        is_bare = sources.find(line.strip(":. ")) or (
            is_reference(line) and (not prose.quotations_in(block.start, block.end) or "(" in line)
        )
        if is_listed and is_bare and not cites and block.end - block.start <= 1000:
            found.add(block)
        else:
            cited |= ids
    return found
