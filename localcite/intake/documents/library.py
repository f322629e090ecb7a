"""The documents that `--sources` names, and the markers that refer to them."""

import functools
import hashlib
import os
import re
import unicodedata
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate, islice
from pathlib import Path, PurePosixPath
from urllib.parse import quote

from localcite.case import MAX_SOURCES
from localcite.errors import InputError
from localcite.intake.documents.readers import READERS, Document
from localcite.intake.files import naming
from localcite.intake.stacks.stack import Fields

_PAGE = r"(?:#page=(?P<page>\d{1,5}))?"


class Library:
    """Files are listed once, up front. A marker is only ever looked up in that list."""

    def __init__(self, places: Sequence[str], warn: Callable[[str], None] = warnings.warn) -> None:
        self._warn = warn
        self._paths: dict[str, Path] = {}
        owners: dict[str, set[str]] = {}
        for place in places:
            with naming(place):
                for name, path in _listing(Path(place)):
                    if self._paths.setdefault(name, path) != path:
                        raise InputError(f"two of the given documents are named {name}")
                    for spelling in _spellings(name, Path(place)):
                        owners.setdefault(spelling, set()).add(name)
        # A spelling that fits two files names neither, unless it is one's own path.
        self._names = {key: min(names) for key, names in owners.items() if len(names) == 1}
        self._names |= {name.lower(): name for name in self._paths}
        self._read = functools.cache(self._read_file)

    def checksum(self) -> str:
        """Changes when a file is added, removed, renamed or edited."""
        digest = hashlib.sha256()
        for name, path in self._paths.items():
            digest.update(f"{name!a}\n".encode())
            with suppress(OSError), path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()

    def named(self, written: str) -> Fields | None:
        """The source for a name such as `handbook.pdf#page=2`, with that name as its id."""
        match = re.fullmatch(rf"(?P<name>.*?){_PAGE}", written, re.IGNORECASE | re.DOTALL)
        name = self._name_of(match["name"]) if match else None
        return self._source(written, name, match["page"]) if match and name else None

    def sources(self, text: str, *, uncited_too: bool) -> list[Fields]:
        """The documents and pages that a text names, each with the id that it uses for them."""
        found: dict[str, Fields] = {}
        whole = set()
        for mention in self._mention.finditer(text):
            name = self._name_of(mention["name"])
            if name and mention[0] not in found and self._is_citation(mention, name):
                found[mention[0]] = self._source(mention[0], name, mention["page"])
                whole |= set() if mention["page"] else {name}
        rest = [name for name in self._paths if uncited_too and name not in whole]
        return [*found.values(), *(self._source(name, name) for name in rest)]

    @functools.cached_property
    def _mention(self) -> re.Pattern[str]:
        names = "|".join(map(re.escape, sorted(self._names, key=len, reverse=True)))
        pattern = rf"(?<![\w./\\-])(?P<name>{names}){_PAGE}(?![\w/#-]|\.\w)"
        return re.compile(pattern, re.IGNORECASE)

    def _name_of(self, written: str) -> str | None:
        return written if written in self._paths else self._names.get(written.lower())

    @staticmethod
    def _is_citation(mention: re.Match[str], name: str) -> bool:
        """Without its extension a name is an ordinary word, unless it ends a marker's item."""
        has_extension = mention["name"].lower().endswith(PurePosixPath(name).suffix.lower())
        before = mention.string[max(mention.start() - 2, 0) : mention.start()].rstrip()
        after = mention.string[mention.end() : mention.end() + 1]
        return has_extension or (before.endswith((*"[(【^:,;",)) and after in (*"])】,;",))

    def _source(self, source_id: str, name: str, page: str | None = None) -> Fields:
        document = self._read(name)
        fields: Fields = {"id": source_id, "title": name, "text": ""}
        if isinstance(document, InputError):
            return fields | {"why_empty": f"{document}."}
        pages, place = document.pages, name
        if page and document.paged:
            if not 1 <= int(page) <= len(pages):
                return fields | {"why_empty": f"{name} has no page {page}; it has {len(pages)}."}
            # Earlier pages are empty here, so that evidence still counts to the right one.
            fields |= {"text": pages[int(page) - 1], "page_starts": [0] * int(page)}
            place = f"Page {page} of {name}"
        else:
            starts = [0, *accumulate(len(text) + 2 for text in pages[:-1])]
            fields |= {"text": "\n\n".join(pages), "page_starts": starts if document.paged else []}
        if not fields["text"].strip():
            fields["why_empty"] = _no_text(place, document)
        return fields | {"hidden_text": document.hidden_text}

    def _read_file(self, name: str) -> Document | InputError:
        """A file that cannot be read makes its own citations uncertain, and spoils no others."""
        path = self._paths[name]
        try:
            with naming(name):
                document = READERS[PurePosixPath(name).suffix.lower()](path)
        except InputError as error:
            self._warn(str(error))
            return error
        if not any(page.strip() for page in document.pages):
            self._warn(_no_text(name, document))
        return document


def _no_text(place: str, document: Document) -> str:
    if document.paged:
        return f"{place} is a scanned PDF with no text; run OCR on it first."
    return f"{place} holds no text."


def _listing(place: Path) -> list[tuple[str, Path]]:
    root = place.resolve(strict=True)
    found = list(islice(_walk(root), MAX_SOURCES + 1)) if root.is_dir() else [(place.name, root)]
    if not found or PurePosixPath(found[0][0]).suffix.lower() not in READERS:
        raise InputError(f"no document of a known kind ({', '.join(READERS)})")
    if len(found) > MAX_SOURCES:
        raise InputError(f"over the limit of {MAX_SOURCES:,} documents")
    return found


def _walk(root: Path) -> Iterator[tuple[str, Path]]:
    """Leaves out hidden files, Word's lock files and links that lead out of the folder."""
    for folder, folders, files in os.walk(root):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for path in (Path(folder, name) for name in sorted(files)):
            wanted = path.suffix.lower() in READERS and not path.name.startswith((".", "~$"))
            if wanted and path.is_file() and path.resolve().is_relative_to(root):
                # Names are UTF-8 whatever the locale says.
                name = os.fsencode(path.relative_to(root).as_posix()).decode(errors="replace")
                yield name, path.resolve()


def _spellings(name: str, place: Path) -> set[str]:
    path = PurePosixPath(name)
    forms = {name, path.name, path.stem, f"./{name}", f"{place.name}/{name}", quote(name)}
    forms |= {name.replace("/", "\\"), name.removesuffix(path.suffix)}
    return {unicodedata.normalize(nf, form).lower() for form in forms for nf in ("NFC", "NFD")}
