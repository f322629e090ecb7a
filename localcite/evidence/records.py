"""Reads a JSON source as sentences such as "Outdoor seating: yes."."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from localcite.evidence.prose import as_sentence, cut_prose
from localcite.evidence.types import Piece

_MAX_RECORD_CHARACTERS = 300
_MAX_INLINE_CHARACTERS = 120
_MAX_KEY_CHARACTERS = 80
_MAX_PATH_CHARACTERS = 160

_TOKEN = re.compile(r'(?P<text>"(?:[^"\\]++|\\.)*+")(?P<key>\s*:)?|[{}\[\]]|[^\s,{}\[\]"]+')
_ESCAPE = re.compile(r"(?:\\u[0-9a-fA-F]{4})+|\\[\"\\/bfnrt]")
_WORD_JOIN = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])|_")
_LITERALS = {"true": "yes", "false": "no", "null": "unknown"}


@dataclass
class _Container:
    name: str
    start: int
    first_piece: int
    key: str = ""
    fields: list[str] = field(default_factory=list)
    flat: bool = True
    listed: bool = False
    """It is a record in a list, which its first value tells from the others."""
    first_value: str = ""

    def child(self, start: int, first_piece: int) -> "_Container":
        path = [self.name, self.first_value if self.listed else "", self.key]
        name = " ".join(filter(None, path))[-_MAX_PATH_CHARACTERS:]
        return _Container(name, start, first_piece, listed=not self.key and self.start >= 0)


def is_json(text: str) -> bool:
    if not text.lstrip().startswith(("{", "[")):
        return False
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def cut_json(text: str) -> list[Piece]:
    """One piece for each field, or for each small record, whose fields belong together."""
    pieces: list[Piece] = []
    stack = [_Container("", -1, 0)]
    for token in _TOKEN.finditer(text):
        parent = stack[-1]
        if token["key"]:
            parent.key = _WORD_JOIN.sub(" ", _unescaped(token["text"][1:-1]))[:_MAX_KEY_CHARACTERS]
        elif token[0] in "{[":
            parent.flat = False
            stack.append(parent.child(token.start(), len(pieces)))
        elif token[0] in "}]":
            stack.pop()
            reading = _labelled(parent.name, "; ".join(parent.fields))
            if parent.flat and parent.fields and len(reading) <= _MAX_RECORD_CHARACTERS:
                pieces[parent.first_piece :] = [
                    Piece(parent.start, token.end(), as_sentence(reading))
                ]
        elif token["text"] and len(token[0]) > _MAX_INLINE_CHARACTERS:
            parent.flat = False
            pieces.extend(_cut_long_text(token, parent.key or parent.name))
        else:
            value = _LITERALS.get(token[0]) or _unescaped(token[0].strip('"'))
            parent.first_value = parent.first_value or value
            parent.fields.append(_labelled(parent.key, value))
            reading = _labelled(parent.name, parent.fields[-1])
            pieces.append(Piece(*token.span(), as_sentence(reading)))
    return pieces


def _cut_long_text(token: re.Match[str], label: str) -> Iterator[Piece]:
    # Two characters stand in for each escaped line break, so that offsets hold.
    raw = re.sub(r"\\.", lambda match: " \n" if match[0] == r"\n" else match[0], token[0])
    for piece in cut_prose(raw, 1, len(raw) - 1):
        reading = _labelled(label, _unescaped(piece.reading))
        yield Piece(token.start() + piece.start, token.start() + piece.end, reading)
        label = ""


def _labelled(label: str, value: str) -> str:
    return f"{label}: {value}" if label else value


def _unescaped(raw: str) -> str:
    unescaped = _ESCAPE.sub(lambda match: json.loads(f'"{match[0]}"'), raw)
    # An escape may spell half a surrogate pair, which no tokenizer accepts.
    return unescaped.encode(errors="replace").decode()
