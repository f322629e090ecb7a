"""The Markdown layout of an answer, as spans.

A CommonMark parser gives no offsets within a line, and would hide indented prose as code and
miss the bullets and line breaks that models really write, so lines are read here.
"""

import re
from dataclasses import dataclass, field
from enum import Enum, auto

from localcite.text import FUNCTION_WORDS, trimmed


class Kind(Enum):
    PARAGRAPH = auto()
    HEADING = auto()
    ITEM = auto()
    QUOTE = auto()
    HEADER_ROW = auto()
    ROW = auto()
    CODE = auto()


@dataclass(eq=False)
class Block:
    """A line, or a run of wrapped lines, without its bullet or other leading markup."""

    kind: Kind
    start: int
    end: int
    paragraph: int
    """Shared by blocks that may lend each other a marker."""
    indent: int = 0
    bullet: str = ""
    parent: "Block | None" = field(default=None, repr=False)
    """The block that introduces this one."""
    cells: list[tuple[int, int]] = field(default_factory=list)


_LINE = re.compile(r"([^\r\n\u2028\u2029]*)(?:\r\n|[\r\n\u2028\u2029]|\Z)")
_PREFIX = re.compile(
    r"""(?P<indent>[\s\ufeff]*+)(?P<quote>(?:>(?![=\d])\s*+)*+)
    (?: (?P<heading>\#{1,6}\s+(?:\d{1,2}[.)]\s+)?)
      | (?P<bullet>[-*+–]\s|[•◦▪‣●·]|<li>|(?:\*\*)?\d{1,3}[.)](?:\*\*)?\s|\d{1,3}、|[a-z]\)\s)
        \s*+(?:\[[ xX]\]\s)? )?""",
    re.VERBOSE,
)
_FENCE = re.compile(r"[\s>]*+(?:(?:[-*+]|\d{1,3}\.)\s++)?(`{3,}+|~{3,}+)([^`]*)")
_RULE = re.compile(r"[-=*_\s]{3,}")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[-|:\s]+")
_CELL = re.compile(r"(?:\\.|<\|[^|]*\|>|[^|])+")
_BOLD_LINE = re.compile(r"(\*\*|__)[^*_]+(?<![.!])\1")
_LOOKS_LIKE_CODE = re.compile(r"[={}]|\w\(|;$|^\$ ")
_ENDS_A_LINE = re.compile(r"""[.!?:。！？：\]】][)"'”’*_]*$""")
_ENDS_WITH_COLON = re.compile(r"[:：][*_\s]*(?:\[[^\[\]]*\]\s*)*$")
ATTRIBUTION = re.compile(r"(?:—|―|--|–)\s*(?=[^\Wa-z]|the |\[)")


def read_blocks(text: str) -> list[Block]:
    """The blocks of an answer in order, each linked to the one that introduces it."""
    lines = [match.span(1) for match in _LINE.finditer(text)]
    blocks: list[Block] = []
    code = _fenced(text, lines)
    last: Block | None = None  # The block on the line above.
    resume = 0
    for number, (start, end) in enumerate(lines):
        line = text[start:end]
        if number < resume:
            continue
        if number in code:
            resume, last = code[number] + 1, None
            blocks.append(Block(Kind.CODE, *trimmed(text, start, lines[resume - 1][1]), number))
        elif last and last.kind is not Kind.ROW and _TABLE_RULE.fullmatch(line):
            last.kind, last.cells = Kind.HEADER_ROW, _cells(text, last.start, last.end)
        elif _RULE.fullmatch(line) or not line.strip("> \t"):
            if last and last.kind is Kind.PARAGRAPH and line.startswith(("===", "---")):
                last.kind = last.kind if _ENDS_A_LINE.search(_tail(text, last)) else Kind.HEADING
            last = None
        elif last and last.kind in (Kind.HEADER_ROW, Kind.ROW) and "|" in line:
            header = last.parent if last.kind is Kind.ROW else last
            span = trimmed(text, start, end)
            last = Block(Kind.ROW, *span, number, parent=header, cells=_cells(text, *span))
            blocks.append(last)
        else:
            block = _read_line(text, start, end, number, blocks[-1] if blocks else None)
            if last and _continues(text, last, block):
                last.end = block.end
            elif block.start < block.end:
                if last and block.kind is Kind.PARAGRAPH and last.kind is not Kind.HEADING:
                    block.paragraph = last.paragraph
                blocks.append(last := block)
    _link(text, blocks)
    return blocks


def _fenced(text: str, lines: list[tuple[int, int]]) -> dict[int, int]:
    """The last line of each fenced block by its first. A fence left open hides nothing."""
    closed: dict[int, int] = {}
    opened, fence = 0, ""
    for number, (start, end) in enumerate(lines):
        if match := _FENCE.fullmatch(text, start, end):
            if not fence:
                opened, fence = number, match[1]
            elif match[1].startswith(fence) and not match[2].strip():
                closed[opened], fence = number, ""
    return closed


def _read_line(text: str, start: int, end: int, number: int, above: Block | None) -> Block:
    prefix = _PREFIX.match(text, start, end)
    assert prefix
    start, end = trimmed(text, prefix.end(), end)
    indent, line = len(prefix["indent"].expandtabs(4)), text[start:end]
    bullet = re.sub(r"\w+", "1", prefix["bullet"] or "").strip()
    if prefix["quote"]:
        kind = Kind.QUOTE
    elif bullet:
        kind = Kind.ITEM
    elif prefix["heading"] or _BOLD_LINE.fullmatch(line):
        kind = Kind.HEADING
    elif (
        indent >= 4
        and not (above and above.kind is Kind.ITEM)
        and _LOOKS_LIKE_CODE.search(line)
        and not re.search(r"[.!?]$|\s\[\w+\]$", line)
    ):
        kind = Kind.CODE
    else:
        kind = Kind.PARAGRAPH
    return Block(kind, start, end, number, indent, bullet)


def _continues(text: str, last: Block, line: Block) -> bool:
    """Whether a line only carries on the one above, as in hard-wrapped text."""
    if last.kind is Kind.QUOTE and ATTRIBUTION.match(text, line.start):
        return True
    if line.bullet or last.kind in (Kind.HEADING, Kind.CODE, Kind.ROW, Kind.HEADER_ROW):
        return False
    if line.kind is not Kind.PARAGRAPH:
        return line.kind is last.kind is Kind.QUOTE
    tail, words = _tail(text, last), text[line.start : line.end]
    if words.startswith("|") or not words:
        return False
    if tail.count('"') % 2 == words.count('"') % 2 == 1 or tail.count("“") > tail.count("”"):
        return True
    if _ENDS_A_LINE.search(tail):
        return tail.endswith("]") and words[0].islower()
    last_word = tail.rsplit(None, 1)[-1]
    is_full = 60 <= len(tail.rsplit("\n", 1)[-1]) <= 100 and last_word[-1].isalnum()
    return words[0].islower() or last_word in FUNCTION_WORDS or tail[-1] == "," or is_full


def _tail(text: str, block: Block) -> str:
    return text[max(block.start, block.end - 400) : block.end]


def _cells(text: str, start: int, end: int) -> list[tuple[int, int]]:
    return [trimmed(text, *cell.span()) for cell in _CELL.finditer(text, start, end)]


def _link(text: str, blocks: list[Block]) -> None:
    """Give each block its parent: an outer item, a lead-in or a heading."""
    items: list[Block] = []
    opener: Block | None = None
    for above, block in zip([None, *blocks], blocks, strict=False):
        introduced = above is not None and (
            above.kind is Kind.HEADING or bool(_ENDS_WITH_COLON.search(_tail(text, above)))
        )
        if block.kind is Kind.ITEM:
            # Models often leave the list under "1. Fees:" unindented, changing only the bullet.
            if not (introduced and items and all(block.bullet != i.bullet for i in items[-3:])):
                while items and not _nests(items[-1], block, items[-2:-1]):
                    items.pop()
            block.parent = items[-1] if items else opener
            items.append(block)
        elif block.kind not in (Kind.ROW, Kind.CODE):
            if above and block.kind is not Kind.HEADING:
                same = above.paragraph == block.paragraph or above.kind is block.kind is Kind.QUOTE
                block.parent = above if introduced else above.parent if same else None
            if not (items and block.indent > items[0].indent):
                items, opener = [], block


def _nests(outer: Block, item: Block, further_out: list[Block]) -> bool:
    if item.indent != outer.indent:
        return item.indent > outer.indent
    return item.bullet != outer.bullet and "1" in outer.bullet and not further_out
