import copy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openai.types.chat import ChatCompletion
from openai.types.responses import ResponseFileSearchToolCall, ResponseOutputMessage

from localcite.case import Case
from localcite.claims import split_answer
from localcite.errors import InputError
from localcite.intake import to_case
from localcite.intake.stacks import STACKS
from tests.intake.stacks.replies import (
    LEAVE,
    PAY,
    REPLIES,
    char_location,
    completion,
    file_citation,
    output_message,
)


def texts(case):
    return {source.id: source.text for source in case.sources}


def cited_blocks(*blocks):
    """An Anthropic reply whose odd blocks cite the first document."""
    citations = ([], [char_location(0, LEAVE)])
    content = [
        {"type": "text", "text": text, "citations": citations[index % 2]}
        for index, text in enumerate(blocks)
    ]
    return {"content": content}


@pytest.mark.parametrize(("stack", "record", "answer", "ids"), REPLIES.values(), ids=REPLIES)
def test_each_marker_leads_to_the_text_that_the_stack_meant(stack, record, answer, ids):
    for case in (to_case(record), to_case(record, stack)):
        assert case.answer == answer
        assert set(texts(case)) == set(ids)
        assert LEAVE in texts(case)[ids[0]]
        assert PAY in texts(case)[ids[1]]
        assert not texts(case)[ids[0]].startswith("Source")
    assert [marker.citation_ids for marker in split_answer(case).markers] == [
        [each] for each in ids
    ]


def test_every_stack_has_a_reply():
    assert {stack for stack, *_ in REPLIES.values()} == set(STACKS) - {"localcite"}


def test_openai_objects_read_like_their_json():
    _, record, answer, _ = REPLIES["openai"]
    search, message = record["output"]
    output = [
        ResponseFileSearchToolCall.model_validate(search),
        ResponseOutputMessage.model_validate(message),
    ]
    assert to_case({"output": output}).answer == answer
    assert to_case({"output": [item.model_dump() for item in output]}).answer == answer


def test_a_link_that_stands_for_a_citation_becomes_its_marker():
    link = "([hr.example](https://hr.example/leave))"
    text = f"Staff get 25 days. {link} Parking is free."
    start = text.index(link)
    details = {"url": "https://hr.example/leave", "title": "Leave"}
    annotation = {**details, "start_index": start, "end_index": start + len(link)}
    reply = completion(
        content=text, annotations=[{"type": "url_citation", "url_citation": annotation}]
    )
    record = ChatCompletion.model_validate(reply).model_dump()

    case = to_case(record | {"sources": {details["url"]: LEAVE}})

    assert case.answer == "Staff get 25 days [1]. Parking is free."
    assert texts(case) == {"1": LEAVE}


def test_a_reply_without_source_text_says_how_to_supply_it():
    record = {"output": [output_message("Staff get 25 days.", file_citation("file-a", 18))]}
    [source] = to_case(record).sources
    assert source.text == ""
    assert "file_search_call.results" in source.why_empty
    assert "--sources" in source.why_empty


@pytest.mark.parametrize(
    ("blocks", "answer"),
    [
        (["", "One is so. Two is so.", " Three."], "One is so [1]. Two is so [1]. Three."),
        (
            ["Rules:\n\n1. ", "Ask first.\n2. Then go"],
            "Rules:\n\n1. Ask first [1].\n2. Then go [1]",
        ),
        (["| Staff | ", "25 days", " |\n| Temps | 0 |"], "| Staff | 25 days [1] |\n| Temps | 0 |"),
        (["", 'It says "go now."', " Then stop."], 'It says "go now."[1] Then stop.'),
        (["前言。", "员工有25天假期。"], "前言。员工有25天假期 [1]。"),
    ],
)
def test_every_sentence_that_a_citation_touches_is_marked(blocks, answer):
    assert to_case(cited_blocks(*blocks)).answer == answer


@given(st.lists(st.text('ab é🎉.?!\n|1"', max_size=12), min_size=1, max_size=6))
def test_marking_adds_markers_and_changes_nothing_else(blocks):
    blocks = ["Start ", *blocks]
    answer = to_case(cited_blocks(*blocks)).answer
    assert answer.replace(" [1]", "").replace("[1]", "") == "".join(blocks)


def test_the_documents_of_a_request_replace_the_excerpts():
    whole = f"Myths about leave. {LEAVE}"
    documents = [
        {"type": "document", "source": {"type": "text", "data": whole}, "title": "A"},
        {"type": "document", "source": {"type": "base64", "data": "JVBERi0="}},
        {"type": "document", "source": {"type": "content", "content": [{"text": "Uncited."}]}},
    ]
    request = [{"role": "user", "content": [*documents, {"type": "text", "text": "Q"}]}]
    record = REPLIES["anthropic, in sentence fragments"][1] | {"messages": request}
    assert texts(to_case(record)) == {"1": whole, "2": PAY, "3": "Uncited."}


def test_the_callers_own_fields_are_kept():
    own = {"id": "t1", "risk_level": "high", "metadata": {"a": 1}, "question": "Why?"}
    case = to_case(REPLIES["gemini, in bytes"][1] | own)
    assert case.model_dump(include=set(own)) == own


def test_the_native_shape_wins_over_common_keys():
    record = {"answer": "A [1].", "sources": [LEAVE], "contexts": [PAY], "choices": ["a", "b"]}
    assert texts(to_case(record)) == {"1": LEAVE}


@pytest.mark.parametrize(
    ("record", "stack", "message"),
    [
        ({"reply": "a", "passages": []}, None, r"^answer: .*found: reply, passages.*answer.*ragas"),
        ({"answer": "a"}, None, r"^sources: missing"),
        ({"answer": "a", "sources": []}, "gemini", r"shape of gemini.*found: answer.*candidates"),
        ({"answer": "a"}, "rags", "no stack is called 'rags'"),
        ({"response": "a", "retrieved_contexts": ["b", 3]}, None, r"^retrieved_contexts\[1\]"),
        # Read as one source, the second passage could back a claim that cites the first.
        ({"actual_output": "a [1]", "retrieval_context": "b|c"}, None, "give a list"),
        ({"output": [output_message("ab", file_citation("f", 9))]}, None, r"\.index: .*no span"),
        (
            {"text": "a", "citations": [{"text": "b", "document_ids": ["d"]}]},
            None,
            "not in the reply",
        ),
    ],
)
def test_a_wrong_shape_is_named(record, stack, message):
    with pytest.raises(InputError, match=message):
        to_case(record, stack)


def places(value):
    keys = value if isinstance(value, dict) else range(len(value) if isinstance(value, list) else 0)
    for key in keys:
        yield value, key
        yield from places(value[key])


@settings(max_examples=500)
@given(st.sampled_from(sorted(REPLIES)), st.data())
def test_a_damaged_reply_is_read_or_refused_but_never_crashes(name, data):
    stack, record, *_ = copy.deepcopy(REPLIES[name])
    found = list(places(record))
    parent, key = found[data.draw(st.integers(0, len(found) - 1))]
    parent[key] = data.draw(st.sampled_from([None, "", "x", -1, 10**20, 0.5, True, [], [[]], {}]))
    try:
        outcome = to_case(record, stack)
    except InputError as error:
        outcome = str(error)
    assert isinstance(outcome, Case) or (outcome and "\n" not in outcome)
