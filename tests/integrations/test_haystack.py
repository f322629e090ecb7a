from haystack import Document, Pipeline
from haystack.components.builders import AnswerBuilder

from localcite.intake import to_case
from localcite.integrations.haystack import CitationGate
from tests.integrations.answers import FAULTY, PASSAGES, QUESTION, SOUND

DOCUMENTS = [Document(content=text) for text in PASSAGES]


def builder():
    return AnswerBuilder(reference_pattern=r"\[(\d+)\]")


def test_a_pipeline_sorts_answers_into_shown_and_held(verifier):
    pipeline = Pipeline()
    pipeline.add_component("builder", builder())
    pipeline.add_component("gate", CitationGate(verifier))
    pipeline.connect("builder.answers", "gate.answers")
    inputs = {"query": QUESTION, "replies": [FAULTY, SOUND], "documents": DOCUMENTS}

    result = pipeline.run({"builder": inputs})["gate"]

    assert [answer.data for answer in result["answers"]] == [SOUND]
    assert [answer.data for answer in result["held"]] == [FAULTY]
    assert [report.decision for report in result["reports"]] == ["block", "pass"]


def test_a_saved_answer_keeps_the_numbers_of_the_prompt():
    [answer] = builder().run(QUESTION, [SOUND], documents=DOCUMENTS)["answers"]
    case = to_case(answer.to_dict())
    assert [(source.id, source.text) for source in case.sources] == [("2", PASSAGES[1])]
    assert case.question == QUESTION
