"""The errors localcite raises. Each message is one line that names the cause."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class LocalciteError(Exception):
    """Base of every error that localcite raises on purpose."""

    exit_status = 3


class InputError(LocalciteError, ValueError):
    """A record, file or setting is wrong; retrying cannot help."""

    exit_status = 2


class ModelError(LocalciteError):
    """A model cannot be fetched, loaded or trusted."""


def describe_invalid(error: "ValidationError") -> str:
    """Word the first validation problem as `sources[0].text: what is wrong`."""
    problem = error.errors(include_url=False, include_input=False)[0]
    path = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in problem["loc"])
    message = problem["msg"].removeprefix("Value error, ")
    return f"{path.removeprefix('.')}: {message}" if path else message
