"""One reply from each stack. Each cites LEAVE for its first claim and PAY for its second."""

LEAVE = "Full-time staff receive 25 days of paid leave each year."
PAY = "Salaries are paid on the last day of the month."
FIRST, SECOND, UNCITED = "Café staff 🎉 get 25 days", "Pay comes monthly", "Parking is free."
PLAIN = f"{FIRST}. {SECOND}. {UNCITED}"


def marked(first, second):
    return f"{FIRST} {first}. {SECOND} {second}. {UNCITED}"


def span(words, start="start", end="end", unit=len):
    before = PLAIN[: PLAIN.index(words)]
    return {start: unit(before), end: unit(before + words)}


def utf8(text):
    return len(text.encode())


def completion(**message):
    choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", **message}}
    return {
        "id": "c1",
        "object": "chat.completion",
        "created": 0,
        "model": "m",
        "choices": [choice],
    }


def char_location(index, text):
    return {
        "type": "char_location",
        "cited_text": text,
        "document_index": index,
        "document_title": f"Title {index}",
        "start_char_index": 0,
        "end_char_index": len(text),
    }


def file_citation(file_id, index):
    return {
        "type": "file_citation",
        "file_id": file_id,
        "filename": f"{file_id}.txt",
        "index": index,
    }


def output_message(text, *annotations):
    content = [{"type": "output_text", "text": text, "annotations": list(annotations)}]
    return {
        "type": "message",
        "id": "m",
        "role": "assistant",
        "status": "completed",
        "content": content,
    }


def converse_block(text, index, excerpt):
    location = {"documentChar": {"documentIndex": index, "start": 0, "end": len(excerpt)}}
    citation = {"title": "t", "sourceContent": [{"text": excerpt}], "location": location}
    return {"citationsContent": {"content": [{"text": text}], "citations": [citation]}}


def reference(text):
    location = {"type": "S3", "s3Location": {"uri": "s3://hr/handbook.pdf"}}
    return {"content": {"text": text}, "location": location, "metadata": {}}


NUMBERED = marked("[1]", "[2]")

# name: (stack, record, the answer to verify, the ids of LEAVE and PAY)
REPLIES = {
    "ragas": (
        "ragas",
        {"user_input": "Q", "response": NUMBERED, "retrieved_contexts": [LEAVE, PAY]},
        NUMBERED,
        ("1", "2"),
    ),
    "ragas 0.1": (
        "ragas",
        {"question": "Q", "answer": NUMBERED, "contexts": [LEAVE, PAY], "ground_truth": "x"},
        NUMBERED,
        ("1", "2"),
    ),
    "ragas, cited by id": (
        "ragas",
        {
            "response": marked("[17]", "[1]"),
            "retrieved_contexts": [LEAVE, PAY],
            "retrieved_context_ids": [17, 1],
        },
        marked("[17]", "[1]"),
        ("17", "1"),
    ),
    "deepeval, whose context is the ideal and not what was retrieved": (
        "deepeval",
        {
            "input": "Q",
            "actualOutput": NUMBERED,
            "retrievalContext": [LEAVE, PAY],
            "context": ["x"],
        },
        NUMBERED,
        ("1", "2"),
    ),
    "alce": (
        "alce",
        {"output": NUMBERED, "docs": [{"title": "A", "text": LEAVE}, {"title": "B", "text": PAY}]},
        NUMBERED,
        ("1", "2"),
    ),
    "langchain in JavaScript, cited by file": (
        "langchain",
        {
            "input": "Q",
            "answer": marked("[a.pdf]", "[b.pdf]"),
            "context": [
                {"pageContent": LEAVE, "metadata": {"source": "a.pdf"}},
                {"pageContent": PAY, "metadata": {"source": "b.pdf"}},
            ],
        },
        marked("[a.pdf]", "[b.pdf]"),
        ("a.pdf", "b.pdf"),
    ),
    "llamaindex": (
        "llamaindex",
        {
            "response": NUMBERED,
            "source_nodes": [
                {"node": {"id_": "same", "text": f"Source 1:\n{LEAVE}\n"}, "score": 1},
                {"node": {"id_": "same", "text": f"Source 2:\n{PAY}\n"}, "score": 1},
            ],
        },
        NUMBERED,
        ("1", "2"),
    ),
    "haystack, with uncited documents left out": (
        "haystack",
        {
            "data": marked("[2]", "[5]"),
            "query": "Q",
            "documents": [
                {"content": LEAVE, "meta": {"source_index": 2}},
                {"content": PAY, "source_index": 5},
            ],
        },
        marked("[2]", "[5]"),
        ("2", "5"),
    ),
    "open webui, with two chunks of the first document": (
        "open-webui",
        {
            **completion(content=NUMBERED),
            "sources": [
                {
                    "source": {"id": "kb", "name": "HR"},
                    "document": ["Leave policy.", LEAVE],
                    "metadata": [{"source": "a.pdf"}, {"source": "a.pdf"}],
                },
                {"source": {"id": "upload"}, "document": [PAY], "metadata": [{}]},
            ],
        },
        NUMBERED,
        ("1", "2"),
    ),
    "ragflow": (
        "ragflow",
        {
            "code": 0,
            "data": {
                "answer": marked("[ID:0]", "[ID:1]"),
                "reference": {"chunks": [{"id": "x", "content": LEAVE}, {"content": PAY}]},
            },
        },
        marked("[ID:0]", "[ID:1]"),
        ("0", "1"),
    ),
    "onyx": (
        "onyx",
        {
            "answer": marked("[[1]](https://hr.example/a)", "[[2]]()"),
            "citation_info": [
                {"citation_number": 1, "document_id": "a"},
                {"citation_number": 2, "document_id": "b"},
            ],
            "top_documents": [
                {"document_id": "b", "blurb": PAY, "match_highlights": []},
                {"document_id": "a", "blurb": "Leave", "match_highlights": [f"<hi>{LEAVE}</hi>"]},
            ],
        },
        marked("[[1]](https://hr.example/a)", "[[2]]()"),
        ("1", "2"),
    ),
    "graphrag, with one number in two tables": (
        "graphrag",
        {
            "response": marked("[Data: Sources (15)]", "[Data: Entities (15, +more)]"),
            "context_data": {
                "sources": [{"id": "15", "text": LEAVE}],
                "entities": [{"id": 15, "entity": "PAY", "description": PAY, "in_context": True}],
            },
        },
        marked("[Data: Sources (15)]", "[Data: Entities (15, +more)]"),
        ("Sources:15", "Entities:15"),
    ),
    "azure": (
        "azure",
        completion(
            content=marked("[doc1]", "[doc2]"),
            context={"citations": [{"content": LEAVE, "url": None}, {"content": PAY}]},
        ),
        marked("[doc1]", "[doc2]"),
        ("doc1", "doc2"),
    ),
    "azure search demo": (
        "azure-search-demo",
        {
            "message": {"content": marked("[My plan.pdf#page=2]", "[b.txt]")},
            "context": {
                "data_points": {
                    "text": [
                        "My plan.pdf#page=2: Note: see below.",
                        f"hr/b.txt: {PAY}",
                        f"My plan.pdf#page=2: {LEAVE}",
                    ]
                }
            },
        },
        marked("[My plan.pdf#page=2]", "[b.txt]"),
        ("My plan.pdf#page=2", "b.txt"),
    ),
    "perplexity": (
        "perplexity",
        {
            **completion(content=NUMBERED),
            "citations": ["https://a.example", "https://b.example"],
            "search_results": [
                {"url": "https://b.example", "snippet": PAY},
                {"url": "https://a.example", "snippet": LEAVE},
            ],
        },
        NUMBERED,
        ("1", "2"),
    ),
    "openai": (
        "openai",
        {
            "output": [
                {
                    "type": "file_search_call",
                    "id": "s",
                    "queries": ["q"],
                    "status": "completed",
                    "results": [
                        {"file_id": "file-b", "text": PAY},
                        {"file_id": "file-a", "text": LEAVE},
                    ],
                },
                output_message(
                    PLAIN,
                    file_citation("file-a", len(FIRST)),
                    file_citation("file-b", span(f"{SECOND}.")["end"]),
                ),
            ]
        },
        marked("[file-a]", "[file-b]"),
        ("file-a", "file-b"),
    ),
    "anthropic, in sentence fragments": (
        "anthropic",
        {
            "content": [
                {"type": "text", "text": FIRST[:5]},
                {"type": "text", "text": FIRST[5:], "citations": [char_location(0, LEAVE)]},
                {"type": "text", "text": ". "},
                {"type": "text", "text": f"{SECOND}. ", "citations": [char_location(1, PAY)]},
                {"type": "text", "text": UNCITED, "citations": None},
            ]
        },
        NUMBERED,
        ("1", "2"),
    ),
    "cohere, citing phrases": (
        "cohere",
        {
            "message": {
                "role": "assistant",
                "content": [{"type": "text", "text": PLAIN}],
                "citations": [
                    {
                        **span("staff"),
                        "text": "staff",
                        "sources": [
                            {"type": "document", "id": "doc:0", "document": {"text": LEAVE}}
                        ],
                    },
                    {
                        **span("monthly"),
                        "text": "monthly",
                        "sources": [{"type": "tool", "id": "t:1", "tool_output": {"rule": PAY}}],
                    },
                ],
            }
        },
        marked("[doc:0]", "[t:1]"),
        ("doc:0", "t:1"),
    ),
    "cohere v1": (
        "cohere",
        {
            "text": PLAIN,
            "citations": [
                {**span("25 days"), "text": "25 days", "document_ids": ["doc_0"]},
                {**span("Pay"), "text": "Pay", "document_ids": ["doc_1"]},
            ],
            "documents": [{"id": "doc_0", "snippet": LEAVE}, {"id": "doc_1", "snippet": PAY}],
        },
        marked("[doc_0]", "[doc_1]"),
        ("doc_0", "doc_1"),
    ),
    "bedrock, with an inclusive end and with no span": (
        "bedrock",
        {
            "output": {"text": PLAIN},
            "citations": [
                {
                    "generatedResponsePart": {
                        "textResponsePart": {"text": FIRST, "span": span(FIRST[:-1])}
                    },
                    "retrievedReferences": [reference(LEAVE)],
                },
                {
                    "generatedResponsePart": {"textResponsePart": {"text": SECOND}},
                    "retrievedReferences": [reference(PAY)],
                },
            ],
        },
        NUMBERED,
        ("1", "2"),
    ),
    "bedrock converse": (
        "bedrock",
        {
            "output": {
                "message": {
                    "role": "assistant",
                    "content": [
                        converse_block(f"{FIRST}. ", 0, LEAVE),
                        converse_block(f"{SECOND}. ", 1, PAY),
                        {"text": UNCITED},
                    ],
                }
            }
        },
        NUMBERED,
        ("1", "2"),
    ),
    "gemini, in bytes": (
        "gemini",
        {
            "candidates": [
                {
                    "content": {"parts": [{"text": "Hmm.", "thought": True}, {"text": PLAIN}]},
                    "groundingMetadata": {
                        "groundingChunks": [
                            {"retrievedContext": {"text": LEAVE}},
                            {"retrievedContext": {"text": PAY}},
                        ],
                        "groundingSupports": [
                            {
                                "segment": {"partIndex": 1, "endIndex": utf8(FIRST)},
                                "groundingChunkIndices": [0],
                            },
                            {
                                "segment": {
                                    "partIndex": 1,
                                    **span(SECOND, "startIndex", "endIndex", utf8),
                                },
                                "groundingChunkIndices": [1],
                            },
                        ],
                    },
                }
            ]
        },
        NUMBERED,
        ("1", "2"),
    ),
}
