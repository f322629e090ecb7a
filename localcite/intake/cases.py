"""Makes a case of a record or a file."""

import io
from itertools import islice
from pathlib import PurePosixPath
from urllib.parse import unquote

from localcite.case import Case
from localcite.errors import InputError
from localcite.intake.documents import Library
from localcite.intake.files import display_name, naming, open_bytes, read_text, suffix_of
from localcite.intake.json_rows import json_rows
from localcite.intake.row import Record, Row, as_record
from localcite.intake.rows import TABLE_SUFFIXES, rows_in
from localcite.intake.stacks import NATIVE, STACKS, recognise, unknown_shape
from localcite.intake.stacks.node import Node
from localcite.intake.stacks.stack import Fields, Stack

_CARRIED = ("id", "question", "index_snapshot", "generator_model", "metadata", "risk_level")
_MARKDOWN = (".md", ".markdown")


def read_case(path: str, stack: str | None = None, library: Library | None = None) -> Case:
    """The one answer in a file, as a record or as plain text; `-` is standard input."""
    with naming(display_name(path)):
        suffix = suffix_of(path)
        if suffix in TABLE_SUFFIXES:
            with open_bytes(path) as stream:
                return to_case(_only(list(islice(rows_in(stream, path), 2))), stack, library)
        text = read_text(path)
        is_json = suffix.startswith(".json") or text.lstrip().startswith("{")
        if suffix in _MARKDOWN or (not is_json and (library or suffix == ".txt")):
            if library is None:
                raise InputError(
                    "an answer in plain text needs its documents: add --sources FOLDER"
                )
            return to_case({"answer": text.rstrip()}, NATIVE.name, library)
        return to_case(_only(list(islice(json_rows(io.StringIO(text)), 2))), stack, library)


def to_case(record: object, stack: str | None = None, library: Library | None = None) -> Case:
    """A case from a record in localcite's own shape or a stack's, which is recognised if unnamed.

    A library supplies the texts that the record lacks.
    """
    given = as_record(record)
    if stack is not None and stack not in STACKS:
        raise InputError(f"no stack is called {stack!r}; choose from {', '.join(sorted(STACKS))}")
    adapter = STACKS[stack] if stack else recognise(given)
    if library and given.get("sources") is None and adapter in (None, NATIVE):
        given, adapter = {**given, "sources": []}, NATIVE
    if adapter is None or (adapter is NATIVE and not NATIVE.recognises(Node(given))):
        raise unknown_shape(given)
    if adapter is NATIVE:
        return _with_documents(Case.parse(given), library) if library else Case.parse(given)
    case = Case.parse(_adapted(given, adapter))
    if given.get("sources") is not None and not adapter.has_own_sources:
        case = _with_supplied(case, given["sources"])
    return _with_documents(case, library) if library else case


def _only(rows: list[Row]) -> Record:
    if not rows:
        raise InputError("the input is empty")
    first = rows[0]
    if isinstance(first.content, InputError):
        raise InputError(f"{first.position}: {first.content}")
    if len(rows) > 1:
        raise InputError(
            f"more follows the first record, at {rows[1].position}; use batch for many"
        )
    return first.content


def _adapted(record: Record, stack: Stack) -> Fields:
    fields = stack.read(Node(record))
    if not fields["answer"].strip() and not stack.recognises(Node(record)):
        raise unknown_shape(record, stack)
    how = "Give it with --sources FOLDER"
    how += "." if stack.has_own_sources else ', or add "sources": {id or URL: text} to the record.'
    for source in fields["sources"]:
        if not source["text"].strip():
            source["why_empty"] = f"The reply has no text for it. {how} {stack.advice}".strip()
    carried = {key: record[key] for key in _CARRIED if record.get(key) is not None}
    return carried | {key: value for key, value in fields.items() if value or key not in carried}


def _with_supplied(case: Case, given: object) -> Case:
    """Texts added beside a reply replace the excerpts with the same id, URL or title."""
    supplied = {each.id: each for each in Case.parse({"answer": "-", "sources": given}).sources}
    sources, used = [], set()
    for source in case.sources:
        name = next((at for at in (source.id, source.url, source.title) if at in supplied), None)
        stated = supplied[name].model_dump(exclude_none=True) if name else {}
        sources.append(source.model_dump() | stated | {"id": source.id})
        used.add(name)
    extra = [each for name, each in supplied.items() if name not in used]
    return Case.parse({**dict(case), "sources": [*sources, *extra]})


def _with_documents(case: Case, library: Library) -> Case:
    """A record without sources gets the whole library; any other, only what it names."""
    sources = []
    for source in case.sources:
        file_name = unquote(PurePosixPath(source.url).name) if source.url else None
        names = () if source.text.strip() else filter(None, (source.id, source.title, file_name))
        document = next(filter(None, map(library.named, names)), {})
        sources.append(source.model_dump() | document | {"id": source.id})
    ids = {source.id for source in case.sources}
    cited = "".join(f"\n[{each}]" for claim in case.claims for each in claim.citation_ids)
    named = library.sources(case.answer + cited, uncited_too=not case.sources)
    sources += [each for each in named if each["id"] not in ids]
    return Case.parse({**dict(case), "sources": sources})
