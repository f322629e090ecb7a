import asyncio

import pytest
from langchain_core.documents import Document
from langchain_core.language_models import FakeListChatModel
from langchain_core.load import dumpd
from langchain_core.messages import AIMessage
from langchain_core.messages.content import create_citation, create_text_block
from langchain_core.prompts import ChatPromptTemplate
from langchain_core.runnables import RunnablePassthrough

from localcite.gate import Gate
from localcite.intake import to_case
from localcite.integrations.langchain import HELD_BACK, CitationGate
from tests.integrations.answers import FAULTY, PASSAGES, QUESTION, SOUND

DOCUMENTS = [
    Document(text, metadata={"source": f"https://hr.example/{number}"})
    for number, text in enumerate(PASSAGES)
]


def retrieval_chain(answer):
    generate = ChatPromptTemplate.from_template("{input}") | FakeListChatModel(responses=[answer])
    return RunnablePassthrough.assign(context=lambda _: DOCUMENTS).assign(answer=generate)


def test_a_sound_answer_comes_through_untouched(verifier):
    chain = retrieval_chain(SOUND) | CitationGate(verifier)
    result = asyncio.run(chain.ainvoke({"input": QUESTION}))
    assert (result["answer"].content, result["report"].decision) == (SOUND, "pass")


def test_no_word_of_a_faulty_answer_is_streamed(verifier):
    chunks = (retrieval_chain(FAULTY) | CitationGate(verifier)).stream({"input": QUESTION})
    assert [chunk["answer"] for chunk in chunks] == [HELD_BACK]


@pytest.mark.parametrize("shadow", [False, True])
def test_a_gate_logs_the_answer_and_decides_what_is_shown(verifier, tmp_path, shadow):
    with Gate(verifier, store=tmp_path / "audit.db", shadow=shadow) as gate:
        result = {"id": "t1", "result": FAULTY, "source_documents": DOCUMENTS}
        assert CitationGate(gate).invoke(result)["result"] == (FAULTY if shadow else HELD_BACK)
        assert gate.outcome("t1").decision == "block"


def test_content_blocks_cite_the_document_that_they_name():
    citation = create_citation(url="https://hr.example/1", start_index=0, end_index=9)
    message = AIMessage(
        content_blocks=[create_text_block("Leave is long. Ask.", annotations=[citation])]
    )
    result = {"answer": message, "context": DOCUMENTS}
    for record in (result, dumpd(result)):
        case = to_case(record)
        assert case.answer == "Leave is long [2]. Ask."
        assert [source.text for source in case.sources] == PASSAGES
