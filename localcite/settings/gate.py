"""Settings of the gate and its store."""

from localcite.settings.group import SettingsGroup


class GateSettings(SettingsGroup):
    store: str | None = None
    """A file path or database URL for the audit log and the review queue."""
