"""Find the bare reference lists and footnote definitions of an answer."""

import re

from localcite.claims.blocks import Block, Kind
from localcite.claims.grammar import is_clause, is_predicate
from localcite.claims.ids import SourceIds
from localcite.claims.prose import Prose
from localcite.text import WORD

_TITLE = re.compile(
    r"\W{0,4}(?:sources?(?: used| cited| consulted)?|references?|citations?|bibliography|footnotes"
    r"|works cited|further reading|quellen?|fuentes|références"
    r"|参考(?:文献|资料)?|来源) ?(?:[:：]|$)",
    re.IGNORECASE,
)
_DEFINITION = re.compile(r"\[[^\[\]]{1,100}\]: ")
_BIBLIOGRAPHIC = re.compile(
    r"\(\d{4}[a-z]?\)[.,:]|\bet al\.|\bdoi\b|^see |\b(?:retrieved|accessed) (?:from|on|\d)",
    re.IGNORECASE,
)
_AMOUNT = re.compile(r"[$€£¥%]|\d (?:euros?|dollars?|pounds?|percent|days?|mg|million|billion)\b")
_READS_AS_A_SENTENCE = re.compile(r"^[^,.]*(?: [a-z]+){4}[^,.]*\.$|。$")
_LONGEST = 600


def reference_blocks(blocks: list[Block], prose: Prose, sources: SourceIds) -> set[Block]:
    """The blocks that only name documents. Prose under "Sources:" is still checked."""
    found: set[Block] = set()
    cited: set[str] = set()
    under_title = False
    for block in blocks:
        marks = prose.marks_in(block.start, block.end)
        ids = {source_id for mark in marks for source_id in mark.ids}
        if block.end - block.start > _LONGEST:
            cited |= ids
            continue
        line = prose.plain(block.start, block.end)
        if title := _TITLE.match(line):
            under_title, line = True, line[title.end() :].strip()
        elif block.kind is Kind.HEADING or line.endswith(":"):
            under_title = False
        has_words = bool(WORD.search(line.replace("the passage", "")))
        is_entry = bool(marks) and marks[0].start == block.start and has_words
        is_listed = (
            under_title
            or _DEFINITION.match(prose.answer, block.start)
            or (is_entry and ids <= cited and not block.parent)
        )
        # "Source: [1]" is the only citation of what precedes it, unless that was cited already.
        cites = not is_entry and not ids <= cited and not (title and has_words)
        quotes = prose.quotations_in(block.start, block.end) and not _BIBLIOGRAPHIC.search(line)
        if is_listed and not cites and not quotes and _names_a_document(line, sources):
            found.add(block)
        else:
            cited |= ids
    return found


def _names_a_document(line: str, sources: SourceIds) -> bool:
    line = re.sub(r"https?://\S+", "", line).lstrip(":-–— ")
    if sources.find(line.rstrip(". ")):
        return True
    if _AMOUNT.search(line):
        return False
    if _BIBLIOGRAPHIC.search(line):
        return True
    parts = re.split(r"\. |: | [-–—] ", line)
    return not _READS_AS_A_SENTENCE.search(line) and not any(
        is_clause(part) or (is_predicate(part) and part[0].islower()) for part in parts
    )
