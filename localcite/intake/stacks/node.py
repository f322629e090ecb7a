"""Walks a reply of unknown quality, so that a wrong shape is reported by its path."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from localcite.case import MAX_CITATIONS
from localcite.errors import InputError
from localcite.intake.row import field_name


@dataclass(frozen=True)
class Node:
    """A part of a reply: parsed JSON, or a library's own object. It is false when absent."""

    value: Any
    path: str = ""

    def __getitem__(self, paths: str | tuple[str, ...]) -> "Node":
        """The first of these dotted paths that is present. camelCase keys match too."""
        first, *others = (paths,) if isinstance(paths, str) else paths
        found = self._descend(first)
        return found or next(filter(None, map(self._descend, others)), found)

    def __bool__(self) -> bool:
        return self.value is not None

    def __iter__(self) -> Iterator["Node"]:
        items = self._expect(list | tuple, "a list") if self else ()
        if len(items) > MAX_CITATIONS:
            raise self.invalid(f"over the limit of {MAX_CITATIONS:,} items")
        return (Node(item, f"{self.path}[{index}]") for index, item in enumerate(items))

    def pairs(self) -> list[tuple[str, "Node"]]:
        items = self._expect(Mapping, "an object").items() if self else ()
        return [(str(key), Node(item, f"{self.path}.{key}")) for key, item in items]

    def of_type(self, *types: str) -> list["Node"]:
        """The blocks of this list whose `type` is one of these."""
        return [block for block in self if block["type"].value in types]

    @property
    def text(self) -> str:
        return str(self._expect(str, "text")) if self else ""

    @property
    def label(self) -> str | None:
        return str(self._expect(str | int | float, "text or a number")) if self else None

    @property
    def number(self) -> int:
        if self._expect(int, "a whole number") < 0:
            raise self.invalid("must not be negative")
        return int(self.value)

    def invalid(self, problem: str) -> InputError:
        return InputError(f"{self.path}: {problem}")

    def _expect(self, kind: Any, wanted: str) -> Any:
        if not isinstance(self.value, kind):
            found = type(self.value).__name__ if self else "nothing"
            raise self.invalid(f"expected {wanted}, found {found}")
        return self.value

    def _descend(self, path: str) -> "Node":
        value, walked = self.value, self.path
        for step in path.split("."):
            value = _child(value, step)
            walked += f"[{step}]" if step.isdigit() else f".{step}"
        return Node(value, walked.removeprefix("."))


def _child(value: object, step: str) -> object:
    if isinstance(value, Mapping):
        if step in value:
            return value[step]
        return next((item for key, item in value.items() if field_name(str(key)) == step), None)
    if isinstance(value, list | tuple):
        return value[int(step)] if step.isdigit() and int(step) < len(value) else None
    attribute = None if isinstance(value, str | int | float) else getattr(value, step, None)
    return None if callable(attribute) else attribute
