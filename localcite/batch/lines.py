"""Reports as JSON, one a line."""

import re
from collections.abc import Iterable
from typing import IO

from pydantic import BaseModel, ValidationError

from localcite.report import Rejected, Report

# JSON allows these unescaped, but they drive terminals, and many readers split lines at them.
_CONTROLS = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def to_json(model: BaseModel, indent: int | None = None) -> bytes:
    text = model.model_dump_json(indent=indent)
    return _CONTROLS.sub(lambda match: f"\\u{ord(match[0]):04x}", text).encode()


def to_line(result: Report | Rejected) -> bytes:
    return to_json(result) + b"\n"


def from_line(line: bytes) -> Report | Rejected:
    try:
        return Report.model_validate_json(line)
    except ValidationError:
        return Rejected.model_validate_json(line)


def write_lines(results: Iterable[Report | Rejected], file: IO[bytes]) -> None:
    for result in results:
        file.write(to_line(result))
        file.flush()
