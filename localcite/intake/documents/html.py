"""Splits a web page into what a reader sees and what only a model would."""

import re
from collections import Counter
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from localcite.errors import InputError

MAX_HTML_DEPTH = 512
_TOO_DEEP = f"nested deeper than the limit of {MAX_HTML_DEPTH} elements"
_TAG = re.compile(rb"<(/?)([a-z][a-z0-9]*+)[^<>]*+(?<!/)>")
_NEEDS_NO_END = set(
    b"a area br col dd dt hr img input li link meta option p source td th tr wbr".split()
)

_PARAGRAPHS = """address article aside blockquote caption dd details div dl dt figcaption figure
    footer form header hr main nav ol p pre section summary table title ul""".split()
_AROUND = {
    **dict.fromkeys(_PARAGRAPHS, ("\n\n", "\n\n")),
    **{f"h{level}": (f"\n\n{'#' * level} ", "\n\n") for level in range(1, 7)},
    "br": ("\n", ""),
    "li": ("\n- ", ""),
    "tr": ("\n|", ""),
    "td": (" ", " |"),
    "th": (" ", " |"),
    "sup": ("^", ""),  # Otherwise 10² would read as 102.
}
_ONE_LINE = {"li", "td", "th"}
_MACHINE_READ = {"class", "d", "href", "id", "src", "srcset", "style"}
_UNSEEN_TAGS = {"del", "noscript", "s", "script", "strike", "style", "template"}
_UNSEEN_STYLE = re.compile(
    r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)"
    r"|(?:font-size|opacity)\s*:\s*0(?:\.0+)?(?![.\d])|(?:left|top|text-indent)\s*:\s*-\d{4})",
    re.IGNORECASE,
)
_STYLE_RULE = re.compile(r"([^{}]*+)(?:\{([^{}]*+)\}|[{}]|$)")


def read_html(markup: bytes | str) -> tuple[str, str]:
    """The visible text, laid out as Markdown, and the hidden text."""
    _refuse_runaway_nesting(markup if isinstance(markup, bytes) else markup.encode())
    page = LexborHTMLParser(markup, encoding=isinstance(markup, bytes))
    reader = _Reader(set(_styled_away(page)))
    reader.read(page.root.parent if page.root else None, reader.seen, depth=0)
    return _tidy("".join(reader.seen)), _tidy("".join(reader.unseen))


def _refuse_runaway_nesting(markup: bytes) -> None:
    """Parsing takes time with the square of the depth, so a rough count of tags comes first."""
    unclosed: Counter[bytes] = Counter()
    depth = 0
    for tag in _TAG.finditer(markup.lower()):
        closes, name = tag.groups()
        if name not in _NEEDS_NO_END:
            step = -min(unclosed[name], 1) if closes else 1
            unclosed[name] += step
            depth += step
            if depth > 10 * MAX_HTML_DEPTH:
                raise InputError(_TOO_DEEP)


class _Reader:
    def __init__(self, styled_away: set[int]) -> None:
        self.styled_away = styled_away
        self.seen: list[str] = []
        self.unseen: list[str] = []

    def read(self, parent: LexborNode | None, out: list[str], depth: int, inside: str = "") -> None:
        if depth > MAX_HTML_DEPTH:
            raise InputError(_TOO_DEEP)
        for node in parent.iter(include_text=True) if parent else ():
            if node.is_text_node:
                text = node.text_content or ""
                out.append(text if inside == "pre" else re.sub(r"\s+", " ", text))
            elif node.is_comment_node:
                self.unseen.append(f"\n\n{node.comment_content or ''}\n\n")
            elif node.is_element_node:
                self.unseen += (f"\n\n{value}\n\n" for value in _phrases(node))
                tag = node.tag or ""
                before, after = _AROUND.get(tag, ("", ""))
                if tag in ("p", "div", "br") and inside in _ONE_LINE:
                    before = after = " "
                target = self.unseen if self._is_hidden(node) else out
                if target is not out:
                    before, after = "\n\n", "\n\n"
                target.append(before)
                self.read(node, target, depth + 1, tag if tag in (*_ONE_LINE, "pre") else inside)
                # A template keeps its content outside the tree.
                target.append(f"{node.html}{after}" if tag == "template" else after)

    def _is_hidden(self, node: LexborNode) -> bool:
        attributes = node.attributes
        return (
            node.tag in _UNSEEN_TAGS
            or "hidden" in attributes
            or node.mem_id in self.styled_away
            or bool(_UNSEEN_STYLE.search(attributes.get("style") or ""))
        )


def _phrases(node: LexborNode) -> list[str]:
    """Attribute values that could hold a sentence, such as `alt` or a meta tag's `content`."""
    named = ((key, value or "") for key, value in node.attributes.items())
    return [value for key, value in named if key not in _MACHINE_READ and len(value) > 3]


def _styled_away(page: LexborHTMLParser) -> Iterator[int]:
    """The elements that the page's own style sheets hide with a plain class or id selector."""
    names = {
        selector.strip()
        for sheet in page.tags("style")
        for selectors, rules in _top_level_rules(sheet.text())
        if _UNSEEN_STYLE.search(rules)
        for selector in selectors.split(",")
    }
    for node in page.css("[class], [id]") if names else ():
        classes = (node.attributes.get("class") or "").split()
        if names & {f"#{node.id}", *(f".{name}" for name in classes)}:
            yield node.mem_id


def _top_level_rules(sheet: str) -> Iterator[tuple[str, str]]:
    """Rules under `@media` and the like are left out, since they hold only on some screens."""
    depth = 0
    for rule in _STYLE_RULE.finditer(sheet):
        if rule[2] is None:
            depth += rule[0].endswith("{") - rule[0].endswith("}")
        elif depth <= 0:
            yield rule[1], rule[2]


def _tidy(text: str) -> str:
    lines = (" ".join(line.split()) for line in text.split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
