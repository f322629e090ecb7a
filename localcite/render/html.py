"""A report or a batch's summary as one self-contained page, which a notebook can show too."""

import base64
import functools
import hashlib
import re
from pathlib import Path
from typing import TYPE_CHECKING

import jinja2
from markupsafe import Markup

from localcite.render import highlights, labels
from localcite.render.printable import printable
from localcite.report import Report

if TYPE_CHECKING:
    from localcite.batch.summary import Summary

ASSETS = Path(__file__).with_name("assets")

_TAG_CHARACTERS = re.compile("([\U000e0020-\U000e007e]+)")
_TAG_BASE = 0xE0000


def report_html(report: Report) -> str:
    """The answer marked by verdict, beside the passages that were its evidence."""
    return _standalone("report.html", report=report)


def summary_html(summary: "Summary") -> str:
    return _standalone("summary.html", summary=summary)


@functools.cache
def templates(*folders: Path) -> jinja2.Environment:
    """The shared templates and those in `folders`. Every value is escaped and made printable."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([*folders, Path(__file__).with_name("templates")]),
        autoescape=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(highlights=highlights, labels=labels)
    environment.filters.update(revealed=_revealed, grouped="{:,}".format, score="{:.2f}".format)
    return environment


def _standalone(name: str, **fields: object) -> str:
    style, script = (
        Markup((ASSETS / asset).read_text(encoding="utf-8"))
        for asset in ("report.css", "inspector.js")
    )
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    template = templates().get_template(name)
    return template.render(style=style, script=script, script_hash=digest, **fields)


def _revealed(text: str) -> Markup:
    """Show what is spelled in Unicode tag characters, which a model reads and a person cannot."""
    shown = []
    for position, part in enumerate(_TAG_CHARACTERS.split(text)):
        if position % 2:
            spelled = "".join(chr(ord(character) - _TAG_BASE) for character in part)
            shown.append(Markup('<span class="unseen">{}</span>').format(spelled))
        else:
            shown.append(Markup.escape(printable(part)))
    return Markup().join(shown)
