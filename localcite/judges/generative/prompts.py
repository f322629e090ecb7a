"""Fills prompt templates so that users' text cannot leave its place."""

import jinja2
import regex

from localcite.shipped import PROMPTS

# Joiners stay, because Persian and Indic scripts spell with them.
_INVISIBLE = regex.compile(r"[[\p{Cc}\p{Cf}\p{Cs}]--[\s\u200c\u200d]]", regex.VERSION1)
# Opens a tag or a chat token (</claim>, <|im_end|>, <start_of_turn>); "p < 0.05" does not.
_ANGLE = regex.compile(r"[<＜﹤](?! ?[\d=]| \w)")
# Opens a chat token in square brackets: [INST], [/INST], [|user|], [gMASK].
_SQUARE = regex.compile(r"\[(?=[/|]|[a-z]?[A-Z_]{3,40}\])")


def neutralise(value: object) -> str:
    """Put text on one line, with nothing in it that reads as a delimiter or a chat token."""
    line = " ".join(_INVISIBLE.sub("", str(value)).split())
    return _SQUARE.sub("⟦", _ANGLE.sub("‹", line))


_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(PROMPTS),
    finalize=neutralise,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


def render_prompt(template: str, /, **fields: object) -> str:
    """Fill a template from prompts/. Every value that it prints is neutralised."""
    return _TEMPLATES.get_template(template).render(fields)
