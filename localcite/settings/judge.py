"""Settings of the generative judge."""

from localcite.settings.group import SettingsGroup


class JudgeSettings(SettingsGroup):
    judge: str | None = None
    """A generative model (name or folder) to judge the claims that the screen doubts."""
    judge_all: bool = False
    """Give the judge every claim. Always on above standard risk."""
    answer_deadline: float = 300
    """Seconds after which an answer's unjudged claims become uncertain."""
