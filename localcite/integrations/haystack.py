"""A component that follows `AnswerBuilder` and lets only sound answers through."""

import os
from dataclasses import replace
from typing import Any

from localcite.intake import to_case
from localcite.integrations.checking import Checker, check, needs_extra
from localcite.report import Report

# Haystack reports each pipeline's components to its makers, unless this is set before it loads.
os.environ.setdefault("HAYSTACK_TELEMETRY_ENABLED", "False")

with needs_extra("haystack"):
    from haystack import GeneratedAnswer, component


@component
class CitationGate:
    """Sorts `answers` into those to show and those `held`, with a report for each, in order."""

    def __init__(self, checker: "Checker | None" = None) -> None:
        self.checker = checker

    @component.output_types(  # type: ignore[untyped-decorator]
        answers=list[GeneratedAnswer], held=list[GeneratedAnswer], reports=list[Report]
    )
    def run(self, answers: list[GeneratedAnswer]) -> dict[str, Any]:
        shown, held, reports = [], [], []
        for answer in answers:
            checked = check(self.checker, to_case({"answers": [answer]}, "haystack"))
            reports.append(checked.report)
            if checked.answer is None:
                held.append(answer)
            else:
                shown.append(replace(answer, data=checked.answer))
        return {"answers": shown, "held": held, "reports": reports}
