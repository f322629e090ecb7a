"""Writes markers into a reply that cites by offset or by block."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from urllib.parse import quote

from localcite.case import MAX_ANSWER_CHARACTERS, MAX_CITATIONS
from localcite.errors import InputError
from localcite.intake.stacks.node import Node
from localcite.intake.stacks.stack import Fields

_LINE = re.compile(r"(?P<bullet>[ \t]*+\d++[.)][ \t])?(?P<words>[^\n]+)")
_CLOSING = ".!?:;,。！？| \t"
_CLOSED_INSIDE = re.compile(r"[.!?]\W+")
_TOO_MANY = f"over the limit of {MAX_CITATIONS:,} citations"
_PLACEHOLDER = re.compile(r"【[^】]*】|\(\[[^\]]*\]\(\S*\)\)")


@dataclass(frozen=True)
class Part:
    """One block of the reply's text. Its annotations count from its own start."""

    text: str
    offset: int

    def locate(self, quoted: Node, near: int = 0) -> tuple[int, int]:
        """The copy of these words that is nearest a stated offset, whose unit may be unsure."""
        after = self.text.find(quoted.text, near)
        before = self.text.rfind(quoted.text, 0, near + len(quoted.text))
        found = [start for start in (after, before) if start >= 0]
        if not found or not quoted.text:
            raise quoted.invalid("the cited words are not in the reply")
        start = min(found, key=lambda start: abs(start - near))
        return start, start + len(quoted.text)


class AnnotatedText:
    """Every sentence that a citation touches gets its marker; the rest is left uncited."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._length = 0
        self._citations: list[tuple[int, int, list[str]]] = []
        self._placeholders: set[tuple[int, int]] = set()
        self._sources: dict[tuple[str, str], Fields] = {}
        self._ids: set[str] = set()
        self._numbers: dict[Hashable, str] = {}

    def add_text(self, text: str) -> Part:
        self._pieces.append(text)
        self._length += len(text)
        if self._length > MAX_ANSWER_CHARACTERS:
            raise InputError(f"answer: over the limit of {MAX_ANSWER_CHARACTERS:,} characters")
        return Part(text, self._length - len(text))

    def end_paragraph(self) -> None:
        if self._pieces and self._pieces[-1] != "\n\n":
            self.add_text("\n\n")

    def add_source(self, source: Fields) -> str:
        """Keep one copy of each excerpt, under an id that can stand in a marker."""
        source_id = quote(source["id"], safe=":/#", errors="replace")
        if source["text"] or source_id not in self._ids:
            self._sources.setdefault((source_id, source["text"]), {**source, "id": source_id})
        self._ids.add(source_id)
        return source_id

    def number_for(self, key: Hashable) -> str:
        """An id for a source that has none, the same each time that it is cited."""
        return self._numbers.setdefault(key, str(len(self._ids) + 1))

    def cite(self, part: Part, ids: Iterable[str], start: Node, end: Node) -> None:
        """Cite between two offsets in code points; without them, the whole part."""
        span = start.number if start else 0, end.number if end else len(part.text)
        if not span[0] <= span[1] <= len(part.text):
            raise (end or start).invalid(f"{span} is no span of a text of length {len(part.text)}")
        self.cite_span(part, ids, span)

    def cite_span(
        self, part: Part, ids: Iterable[str], span: tuple[int, int] | None = None
    ) -> None:
        if len(self._citations) == MAX_CITATIONS:
            raise InputError(_TOO_MANY)
        start, end = span or (0, len(part.text))
        if _PLACEHOLDER.fullmatch(part.text, start, end):
            self._placeholders.add((part.offset + start, part.offset + end))
            end = start
        self._citations.append((part.offset + start, part.offset + end, list(ids)))

    def fields(self) -> Fields:
        return {"answer": self._marked(), "sources": list(self._sources.values())}

    def _marked(self) -> str:
        characters = list("".join(self._pieces))
        # Blanks keep the offsets true while sentences are found.
        for start, end in self._placeholders:
            characters[start:end] = " " * (end - start)
        text = "".join(characters)
        for start, end in self._placeholders:
            start -= text[start - 1 : start] == " "
            characters[start:end] = [""] * (end - start)
        for end, ids in self._ids_by_sentence_end(text).items():
            markers = "".join(f"[{source_id}]" for source_id in ids)
            # After a closing quotation mark, a space could make it the next sentence's marker.
            gap = "" if _CLOSED_INSIDE.fullmatch(text, end - 2, end) else " "
            characters[end - 1] += gap + markers
        return "".join(characters)

    def _ids_by_sentence_end(self, text: str) -> dict[int, dict[str, None]]:
        sentences = list(_sentences(text))
        starts, ends = [start for start, _ in sentences], [end for _, end in sentences]
        cited: dict[int, dict[str, None]] = {}
        count = 0
        for start, end, ids in self._citations:
            first, last = bisect_right(ends, start), bisect_left(starts, end)
            # A citation between sentences belongs to the one before it.
            touched = ends[first:last] or ends[max(last - 1, 0) : max(last, 1)]
            count += len(touched) * len(ids)
            if count > MAX_CITATIONS:
                raise InputError(_TOO_MANY)
            for sentence_end in touched if ids else ():
                cited.setdefault(sentence_end, {}).update(dict.fromkeys(ids))
        return cited


def _sentences(text: str) -> Iterator[tuple[int, int]]:
    """Each sentence, list item or table row, up to where its marker belongs."""
    from localcite.text import sentence_spans

    for line in _LINE.finditer(text):
        words, offset = line["words"], line.start("words")
        for start, end in sentence_spans(words.encode(errors="replace").decode()):
            sentence = words[start:end].rstrip(_CLOSING)
            if any(character.isalnum() for character in sentence):
                yield offset + start, offset + start + len(sentence)
