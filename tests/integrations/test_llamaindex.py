import asyncio
import json

from llama_index.core.llms import MockLLM
from llama_index.core.query_engine import CitationQueryEngine
from llama_index.core.retrievers import BaseRetriever
from llama_index.core.schema import NodeWithScore, TextNode

from localcite.intake import to_case
from localcite.integrations.llamaindex import CitationEvaluator
from tests.integrations.answers import FAULTY, PASSAGES, QUESTION, SOUND


class Handbook(BaseRetriever):
    def _retrieve(self, query_bundle):
        metadata = {"url": "https://hr.example/handbook"}
        return [NodeWithScore(node=TextNode(text=text, metadata=metadata)) for text in PASSAGES]


def respond(answer):
    engine = CitationQueryEngine(Handbook(), llm=MockLLM())
    response = engine.query(QUESTION)
    response.response = answer
    return response


def test_a_citation_engines_response_passes_with_its_origins(verifier):
    evaluator = CitationEvaluator(verifier.with_policy(trusted_origins=["hr.example"]))
    result = asyncio.run(evaluator.aevaluate_response(QUESTION, respond(SOUND)))
    assert result.passing
    assert result.score >= 0.75
    assert result.contexts == PASSAGES


def test_a_faulty_answer_fails_with_its_correction(verifier):
    result = asyncio.run(CitationEvaluator(verifier).aevaluate(QUESTION, FAULTY, PASSAGES))
    assert result.passing is False
    assert result.report.audit.correction_summary in result.feedback


def test_a_saved_response_reads_the_same():
    nodes = [json.loads(node.model_dump_json()) for node in respond(SOUND).source_nodes]
    case = to_case({"response": SOUND, "source_nodes": nodes})
    assert [source.text for source in case.sources] == PASSAGES
