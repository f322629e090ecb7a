"""One record of a file, before anything is assumed about its fields."""

import functools
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from localcite.errors import InputError

Record = Mapping[str, Any]

_WORD_BREAK = re.compile(r"[\s_-]+|(?<=[a-z])(?=[A-Z])")


@functools.lru_cache(maxsize=1024)
def field_name(written: str) -> str:
    """`Risk Level`, `riskLevel` and `RISK_LEVEL` are all `risk_level`."""
    return _WORD_BREAK.sub("_", written.strip()).lower()


def as_record(value: object) -> dict[str, Any]:
    """An object with its keys respelled by `field_name`. A key that is spelled so already wins."""
    if not isinstance(value, Mapping):
        raise InputError(f"a record must be an object, not {type(value).__name__}")
    names = {key: field_name(str(key)) for key in value}
    return {name: value[name if name in value else key] for key, name in names.items()}


@dataclass(frozen=True)
class Row:
    position: str
    """Where a person would look for it, such as `line 3`."""
    content: dict[str, Any] | InputError

    @classmethod
    def read(cls, position: str, parse: Callable[..., object], *arguments: object) -> Self:
        """Keep a failure to parse with its row, so that the rows after it are still read."""
        try:
            return cls(position, as_record(parse(*arguments)))
        except InputError as error:
            return cls(position, InputError(str(error)))

    @property
    def fields(self) -> dict[str, Any]:
        """The record. Raises `InputError` if the row could not be parsed."""
        if isinstance(self.content, InputError):
            raise self.content
        return self.content
