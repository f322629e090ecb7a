"""One reader for each kind of document."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from localcite.case import MAX_SOURCE_CHARACTERS
from localcite.errors import InputError
from localcite.intake.files import (
    MAX_RECORD_BYTES,
    TOO_LARGE,
    limit_unzipped_size,
    parsing,
    read_text,
)


@dataclass(frozen=True)
class Document:
    pages: list[str]
    paged: bool = False
    """False for a format without fixed pages, which has one entry in `pages`."""
    hidden_text: str = ""


def _plain(path: Path) -> Document:
    return Document([read_text(str(path))])


def _html(path: Path) -> Document:
    from localcite.intake.documents.html import read_html

    if path.stat().st_size > MAX_RECORD_BYTES:
        raise InputError(TOO_LARGE)
    seen, unseen = read_html(path.read_bytes())
    return Document([seen], hidden_text=unseen)


def _docx(path: Path) -> Document:
    import mammoth

    from localcite.intake.documents.html import read_html

    with path.open("rb") as stream, parsing("DOCX"):
        limit_unzipped_size(stream)
        converted = mammoth.convert_to_html(
            stream,
            convert_image=mammoth.images.img_element(lambda image: {}),
            include_embedded_style_map=False,
            style_map="comment-reference => del",
        )
    # Mammoth uses a definition list for reviewers' comments, and for nothing else.
    seen, unseen = read_html(converted.value.replace("<dl>", "<dl hidden>"))
    return Document([seen], hidden_text=unseen)


def _pdf(path: Path) -> Document:
    import pypdfium2

    pages, characters = [], 0
    with parsing("PDF"), pypdfium2.PdfDocument(path) as pdf:
        for page in pdf:
            # PDFium leaves U+0002 for a hyphen at the end of a line.
            text = page.get_textpage().get_text_bounded().replace("\x02", "")
            page.close()
            pages.append(text.replace("\r\n", "\n").strip())
            characters += len(text)
            if characters > MAX_SOURCE_CHARACTERS:
                raise InputError(f"over the limit of {MAX_SOURCE_CHARACTERS:,} characters")
    return Document(pages, paged=True)


READERS: dict[str, Callable[[Path], Document]] = {
    ".txt": _plain,
    ".md": _plain,
    ".markdown": _plain,
    ".html": _html,
    ".htm": _html,
    ".pdf": _pdf,
    ".docx": _docx,
}
