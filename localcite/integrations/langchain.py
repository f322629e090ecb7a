"""A runnable that gates a chain's answer: `chain | CitationGate()`."""

from typing import Any

from localcite.intake import to_case
from localcite.integrations.checking import Checker, check, needs_extra

with needs_extra("langchain"):
    from langchain_core.runnables import Runnable, RunnableConfig

HELD_BACK = "I could not confirm this answer against its sources."


class CitationGate(Runnable[dict[str, Any], dict[str, Any]]):  # type: ignore[misc]
    """Takes a retrieval chain's result, adds `report`, and replaces an answer that is held back.

    When the chain is streamed, nothing comes out until the whole answer has been checked.
    """

    def __init__(self, checker: "Checker | None" = None, *, fallback: str = HELD_BACK) -> None:
        self._checker = checker
        self._fallback = fallback

    def invoke(
        self, input: dict[str, Any], config: RunnableConfig | None = None, **kwargs: Any
    ) -> dict[str, Any]:
        return dict(self._call_with_config(self._gate, input, config))

    def _gate(self, result: dict[str, Any]) -> dict[str, Any]:
        case = to_case(result, "langchain")
        checked = check(self._checker, case)
        gated = {**result, "report": checked.report}
        if checked.answer != case.answer:
            gated["answer" if "answer" in result else "result"] = checked.answer or self._fallback
        return gated
