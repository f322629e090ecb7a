"""The base of each group of settings."""

from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict
from pydantic_settings import NoDecode


def _split_commas(value: object) -> object:
    entries = [value] if isinstance(value, str) else value
    if isinstance(entries, list | tuple) and all(isinstance(entry, str) for entry in entries):
        return [item.strip() for item in ",".join(entries).split(",") if item.strip()]
    return value


TextList = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_split_commas)]
"""A list in the settings file; comma-separated in a variable or flag."""


class SettingsGroup(BaseModel):
    """Each field's docstring is its help text on the command line."""

    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True, defer_build=True)
