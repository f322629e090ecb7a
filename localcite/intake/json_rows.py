"""Reads JSON Lines, a JSON array of records, or one JSON object."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from localcite.errors import InputError
from localcite.intake.files import MAX_RECORD_BYTES, TOO_LARGE, checked
from localcite.intake.row import Row


def parse_json(text: str) -> Any:
    if not checked(text).strip():
        raise InputError("the input is empty")
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if "\n" in text else ""
        found = repr(text[error.pos : error.pos + 12]) if text[error.pos :].strip() else "the end"
        problem = error.msg.removesuffix(" at").removesuffix(" starting")
        place = f"{line}column {error.colno}"
        raise InputError(f"not valid JSON at {place}: {problem}, found {found}") from None
    except RecursionError:
        raise InputError("the JSON is nested too deeply") from None
    except ValueError as error:
        raise InputError(str(error)) from None


def json_rows(lines: Iterator[str]) -> Iterator[Row]:
    numbered = ((number, line) for number, line in enumerate(lines, start=1) if line.strip())
    head = [pair for pair in (next(numbered, None), next(numbered, None)) if pair]
    if not _opens_document(*(line for _, line in head)):
        for number, line in chain(head, numbered):
            yield Row.read(f"line {number}", parse_json, line.removesuffix("\n"))
        return
    document = parse_json(_rejoined(chain(head, numbered)))
    for number, item in enumerate(document if isinstance(document, list) else [document], start=1):
        yield Row.read(f"record {number}", lambda parsed: parsed, item)


def _opens_document(first: str = "", second: str = "") -> bool:
    """Tell one JSON document from JSON Lines, whose first line may be broken too."""
    is_array = first.lstrip().startswith("[")
    if not second or first.strip() in ("{", "["):
        return is_array or bool(second)
    try:
        parse_json(first)
    except InputError:
        continued = second[0].isspace() or second[0] in '"}]' or first.rstrip().endswith("},")
        return continued and first.lstrip().startswith(("{", "["))
    return False


def _rejoined(numbered: Iterable[tuple[int, str]]) -> str:
    """Put blank lines back, so that an error names the right line."""
    pieces, size, previous = [], 0, 0
    for number, line in numbered:
        pieces.append("\n" * (number - previous - 1) + line)
        size, previous = size + len(pieces[-1]), number
        if size > MAX_RECORD_BYTES:
            raise InputError(f"{TOO_LARGE} for one JSON document; use JSON Lines")
    return "".join(pieces)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Parsers differ on which of two values for one key wins, so neither may."""
    merged = dict(pairs)
    if len(merged) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the key {key[:80]!r} appears twice in one object")
    return merged
