"""An evaluator: `CitationEvaluator().evaluate_response(query, response).passing`."""

import asyncio
from collections.abc import Sequence
from typing import Any

from localcite.intake import to_case
from localcite.integrations.checking import Checker, check, needs_extra
from localcite.report import Report

with needs_extra("llamaindex"):
    from llama_index.core.base.response.schema import Response
    from llama_index.core.evaluation import BaseEvaluator, EvaluationResult


class CitationResult(EvaluationResult):  # type: ignore[misc]
    report: Report


class CitationEvaluator(BaseEvaluator):  # type: ignore[misc]
    """`passing` says whether the answer may be shown, and `score` is its aggregate trust."""

    def __init__(self, checker: "Checker | None" = None) -> None:
        self._checker = checker

    def evaluate(
        self,
        query: str | None = None,
        response: str | None = None,
        contexts: Sequence[str] | None = None,
        **kwargs: Any,
    ) -> CitationResult:
        return self._evaluate(query, response, [{"text": text} for text in contexts or ()])

    def evaluate_response(
        self, query: str | None = None, response: Response | None = None, **kwargs: Any
    ) -> CitationResult:
        # The base class would drop each node's metadata, and its origin with it.
        nodes = response.source_nodes if response else []
        return self._evaluate(query, response.response if response else None, nodes)

    async def aevaluate(self, *args: Any, **kwargs: Any) -> CitationResult:
        return await asyncio.to_thread(self.evaluate, *args, **kwargs)

    async def aevaluate_response(self, *args: Any, **kwargs: Any) -> CitationResult:
        return await asyncio.to_thread(self.evaluate_response, *args, **kwargs)

    def _evaluate(
        self, query: str | None, answer: str | None, nodes: Sequence[object]
    ) -> CitationResult:
        case = to_case({"query": query, "response": answer or "", "source_nodes": nodes})
        checked = check(self._checker, case)
        report = checked.report
        return CitationResult(
            query=query,
            response=answer,
            contexts=[source.text for source in case.sources],
            passing=checked.answer is not None,
            score=report.trust.aggregate_trustworthiness_score,
            feedback="\n".join([*report.reasons, report.audit.correction_summary]).strip(),
            report=report,
        )

    def _get_prompts(self) -> dict[str, Any]:
        return {}

    def _update_prompts(self, prompts_dict: dict[str, Any]) -> None:
        """There are none to update."""
