"""An assertion for tests of a RAG pipeline."""

import io
from typing import Any

from rich.console import Console

from localcite.intake import to_case
from localcite.integrations.checking import Checker, check
from localcite.render.terminal import print_report
from localcite.report import Decision, Report


def assert_cited(
    answer: object, sources: object = None, *, checker: "Checker | None" = None, **fields: Any
) -> Report:
    """Fail, showing the report, unless the answer passes.

    Give an answer and its sources, or one record in any shape that localcite reads.
    """
    __tracebackhide__ = True
    record = answer if isinstance(answer, dict) else {"answer": answer}
    supplied = {} if sources is None else {"sources": sources}
    report = check(checker, to_case(record | supplied | fields)).report
    if report.decision is not Decision.PASS:
        text = io.StringIO()
        print_report(report, Console(file=text, width=100, color_system=None))
        raise AssertionError(f"the answer's citations do not pass\n\n{text.getvalue()}")
    return report
