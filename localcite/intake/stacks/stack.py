"""What an adapter is, and the pieces that adapters share."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from localcite.intake.stacks.node import Node

Fields = dict[str, Any]
"""Some fields of a case or of a source, not validated yet."""


@dataclass(frozen=True)
class Stack:
    name: str
    read: Callable[[Node], Fields]
    shapes: tuple[str, ...]
    """Each lists, with spaces between, the paths that together mark a record as this stack's."""
    has_own_sources: bool = False
    """Whether `sources` is a key of the stack's, so that a caller cannot add texts under it."""
    advice: str = ""
    """How to make the stack return a source's text, where it can."""

    def recognises(self, record: Node) -> bool:
        return any(all(record[path] for path in shape.split()) for shape in self.shapes)


def source(source_id: object, text: str, about: Node) -> Fields:
    """A source, with the title and address that its metadata gives under the usual names."""
    names = ("title", "file_name", "filename", "name", "filepath", "file_path", "source")
    title = _first_text(about[name] for name in names)
    url = _first_text(about[name] for name in ("url", "uri", "link"))
    if url is None and "://" in (place := _first_text([about["source"]]) or ""):
        url = place
    origin = _first_text([about["origin"]])
    return {"id": str(source_id), "text": text, "title": title, "url": url, "origin": origin}


def _first_text(nodes: Iterable[Node]) -> str | None:
    # Metadata is free-form, so a value of another type is somebody else's field, not a fault.
    return next((node.value for node in nodes if isinstance(node.value, str) and node.value), None)
