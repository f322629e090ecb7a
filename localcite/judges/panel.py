"""The judges that the settings call for, loaded on first use."""

import threading
from typing import TYPE_CHECKING

from localcite.case import Case
from localcite.judges.cascade import Cascade
from localcite.judges.protocol import Judge
from localcite.settings import Settings

if TYPE_CHECKING:
    from localcite.judges.screen import Screen

_SCREEN_PACE = 16, 2
_IN_PROCESS_PACE = 1, 1


class Panel:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._lock = threading.RLock()
        self._screen: Screen | None = None
        self._judge: Judge | None = None
        self._generative = bool(settings.judge or settings.judge_url)

    @property
    def screen(self) -> "Screen":
        from localcite.judges.screen import Screen

        with self._lock:
            self._screen = self._screen or Screen(self._settings)
            return self._screen

    @property
    def judge(self) -> Judge:
        """The screen, with the generative judge behind it if one is configured."""
        if not self._generative:
            return self.screen
        from localcite.judges.generative import load_judge

        with self._lock:
            if self._judge is None:
                second = load_judge(self._settings, self.screen)
                self._judge = Cascade(self.screen, second, self._settings.doubt)
            return self._judge

    def load(self) -> Judge:
        """Load the models now rather than on the first answer."""
        return self.judge

    @property
    def prompt_hash(self) -> str | None:
        if not self._generative:
            return None
        from localcite.judges.generative import prompt_hash

        return prompt_hash()

    @property
    def identity(self) -> list[object]:
        """The same whether or not a served judge is up, so that a stopped batch can resume."""
        return [self.screen.checksums, self._generative, self._settings.judge, self.prompt_hash]

    @property
    def pace(self) -> tuple[int, int]:
        """How many answers to judge together, and how many such groups at once.

        A generative judge gets answers singly, so that one's deadline is not spent on another.
        """
        if self._settings.judge_url:
            return 1, self._settings.judge_concurrency * len(self._settings.judge_url)
        return _IN_PROCESS_PACE if self._generative else _SCREEN_PACE

    def warnings(self, case: Case) -> list[str]:
        generator, judge = case.generator_model, self._settings.judge
        if generator and judge and _short_name(generator) == _short_name(judge):
            return [f"The judge, {judge}, also wrote this answer, and may favour its own work."]
        return []


def _short_name(model: str) -> str:
    return model.rstrip("/").rpartition("/")[2].lower()
