"""The ways a call on the store can fail."""

from localcite.errors import InputError, LocalciteError


class StoreError(LocalciteError):
    """The store cannot be opened, read, written or trusted."""


class NotFoundError(InputError):
    """No entry, item or key goes by that name."""


class ConflictError(InputError):
    """The request clashes with what is stored: a reused trace id, or a second decision."""
