"""Gives a command one flag for each setting, so that a setting is declared once."""

import functools
import os
from collections.abc import Callable, Iterable
from enum import Enum
from typing import Any, Literal, get_args, get_origin

import click
from pydantic import SecretStr
from pydantic.fields import FieldInfo

from localcite.settings import CONFIG_VARIABLE, Settings
from localcite.settings.group import SettingsGroup

Command = Callable[..., None]


def with_settings(*groups: type[SettingsGroup]) -> Callable[[Command], Command]:
    """Add these groups' flags, and call the command with the resulting `settings`."""
    fields = _flag_fields(groups)

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(config: str | None, **arguments: Any) -> None:
            if config:
                os.environ[CONFIG_VARIABLE] = config
            flags = {name: arguments.pop(name) for name in fields}
            given = {name: value for name, value in flags.items() if value not in (None, ())}
            command(settings=Settings.load(**given), **arguments)

        decorated = with_flags(*groups)(run)
        help_text = "The settings file. Default: localcite.toml, if it exists."
        return click.option("--config", metavar="FILE", help=help_text)(decorated)

    return decorate


def with_flags(*groups: type[SettingsGroup]) -> Callable[[Command], Command]:
    """Add a flag for each field. The command gets each as typed, or None."""

    def decorate(command: Command) -> Command:
        for name, field in reversed(_flag_fields(groups).items()):
            command = _flag(name, field)(command)
        return command

    return decorate


def _flag_fields(groups: Iterable[type[SettingsGroup]]) -> dict[str, FieldInfo]:
    return {
        name: field
        for group in groups
        for name, field in group.model_fields.items()
        # Other users can read a command line, so a secret is never a flag.
        if SecretStr not in (field.annotation, *get_args(field.annotation))
    }


def _flag(name: str, field: FieldInfo) -> Callable[[Command], Command]:
    flag, kind = name.replace("_", "-"), field.annotation
    help_text = field.description or ""
    if kind is bool:
        return click.option(f"--{flag}/--no-{flag}", name, default=None, help=help_text)
    if isinstance(field.default, str | int | float):
        help_text += f" Default: {field.default}."
    if get_origin(kind) is Literal:
        metavar = "|".join(get_args(kind))
    elif isinstance(kind, type) and issubclass(kind, Enum):
        metavar = "|".join(member.value for member in kind)
    else:
        metavar = "N" if kind in (int, float) else "VALUE"
    repeatable = get_origin(kind) is tuple
    return click.option(f"--{flag}", name, metavar=metavar, help=help_text, multiple=repeatable)
