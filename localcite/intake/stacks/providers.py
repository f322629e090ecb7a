"""Model providers, whose replies cite by offset or by block."""

from collections.abc import Iterator

from localcite.intake.stacks.annotated import AnnotatedText, Part
from localcite.intake.stacks.node import Node
from localcite.intake.stacks.stack import Fields, Stack, source


def openai(reply: Node) -> Fields:
    """Responses, Chat Completions and Assistants messages. Offsets count code points."""
    answer = AnnotatedText()
    for call in reply["output"].of_type("file_search_call"):
        for result in call["results"]:
            answer.add_source(source(result["file_id"].label, result["text"].text, result))
    for block in _openai_texts(reply):
        answer.end_paragraph()
        part = answer.add_text(block["value", "text", "content", "refusal"].text)
        for annotation in block["annotations"]:
            if annotation["type"].value != "file_path":
                _cite_openai(answer, part, annotation)
    return answer.fields()


def _openai_texts(reply: Node) -> Iterator[Node]:
    if message := reply["choices.0.message"]:
        yield message
    elif reply["annotations"]:
        yield reply
    else:
        for message in reply["output"].of_type("message") or [reply]:
            for block in message["content"].of_type("output_text", "text", "refusal"):
                yield block["text"] if block["text.value"] else block


def _cite_openai(answer: AnnotatedText, part: Part, annotation: Node) -> None:
    details = annotation["url_citation", "file_citation"] or annotation
    cited = source(details["file_id"].label or answer.number_for(details["url"].text), "", details)
    offsets = details if details["end_index"] else annotation
    start, end = offsets["start_index", "index"], offsets["end_index", "index"]
    answer.cite(part, [answer.add_source(cited)], start, end)


def anthropic(reply: Node) -> Fields:
    """Whole blocks are cited. Their offsets point into the source, so none is needed."""
    answer = AnnotatedText()
    whole = _add_request_documents(answer, reply)
    for block in reply["response.content", "content"]:
        if block["type"].value != "text":
            answer.end_paragraph()
            continue
        part = answer.add_text(block["text"].text)
        for citation in block["citations"]:
            source_id = _block_source_id(answer, citation, citation["url"])
            if source_id not in whole:
                about = {"title": citation["document_title", "title"].label}
                answer.add_source(source(source_id, citation["cited_text"].text, citation) | about)
            answer.cite_span(part, [source_id])
    return answer.fields()


def _block_source_id(answer: AnnotatedText, location: Node, url: Node) -> str:
    if location["document_index"]:
        return str(location["document_index"].number + 1)
    if location["search_result_index"]:
        return f"result{location['search_result_index'].number + 1}"
    return f"web{answer.number_for(url.text)}"


def _add_request_documents(answer: AnnotatedText, reply: Node) -> set[str]:
    """Add the documents of a request that came with its reply, and name those that had text."""
    blocks = [
        inner
        for message in reply["request.messages", "messages"]
        for block in _blocks(message["content"])
        for inner in (block, *_blocks(block["content", "tool_result.content"]))
    ]
    documents = list(reply["documents"]) or _of_kind(blocks, "document")
    whole = set()
    for prefix, group in (("", documents), ("result", _of_kind(blocks, "search_result"))):
        for number, document in enumerate(group, start=1):
            if text := _document_text(document):
                whole.add(answer.add_source(source(f"{prefix}{number}", text, document)))
    return whole


def _of_kind(blocks: list[Node], kind: str) -> list[Node]:
    """Anthropic names a block's kind in `type`, and Converse by its only key."""
    return [each[kind] or each for each in blocks if each[kind] or each["type"].value == kind]


def _document_text(document: Node) -> str:
    """Empty for a document sent as bytes or by reference."""
    if isinstance(document.value, str):
        return document.text
    if document["source.type"].value == "text":
        return document["source.data"].text
    content = document["source.text", "source.content", "content", "text"]
    if isinstance(content.value, list):
        return "\n".join(block["text"].text for block in content)
    return content.text


def _blocks(content: Node) -> list[Node]:
    return list(content) if isinstance(content.value, list) else []


def cohere(reply: Node) -> Fields:
    """Chat v1 and v2. A citation repeats the words that it covers."""
    answer = AnnotatedText()
    message = reply["message"] or reply
    for document in reply["documents"]:
        if document["id"]:
            answer.add_source(_cohere_source(document["id"], document["data"] or document))
    blocks = list(message["content"]) or [Node({"text": message["text"].text})]
    parts = [answer.add_text(block["text"].text) for block in blocks]
    last_text = max(index for index, block in enumerate(blocks) if block["text"] or not index)
    for citation in message["citations"]:
        if citation["type"].value in ("PLAN", "THINKING_CONTENT"):
            continue
        cited = [
            *(
                _cohere_source(at["id"], at["document", "tool_output"])
                for at in citation["sources"]
            ),
            *(_cohere_source(source_id, Node(None)) for source_id in citation["document_ids"]),
        ]
        index = citation["content_index"]
        part = _item(parts, index) if index else parts[last_text]
        ids = [answer.add_source(each) for each in cited]
        answer.cite_span(part, ids, part.locate(citation["text"], _offset(citation["start"])))
    return answer.fields()


def _cohere_source(source_id: Node, document: Node) -> Fields:
    """A document is any object, and the model reads all of its fields."""
    if isinstance(document.value, str):
        return source(source_id.label, document.text, Node(None))
    lines = [
        str(field.value) if key in ("text", "snippet", "content") else f"{key}: {field.value}"
        for key, field in document.pairs()
        if field and key not in ("id", "title", "url")
    ]
    return source(source_id.label, "\n".join(lines), document)


def bedrock(reply: Node) -> Fields:
    """Knowledge Bases and Converse."""
    answer = AnnotatedText()
    if blocks := reply["output.message.content"]:
        _add_converse(answer, blocks, whole=_add_request_documents(answer, reply))
        return answer.fields()
    part = answer.add_text(reply["output.text"].text)
    searched_to = 0
    for citation in reply["citations"]:
        ids = [answer.add_source(_reference(answer, at)) for at in citation["retrieved_references"]]
        if ids:
            cited = citation["generated_response_part.text_response_part"]
            span = part.locate(cited["text"], _offset(cited["span.start"]) or searched_to)
            answer.cite_span(part, ids, span)
            searched_to = span[1]
    return answer.fields()


def _reference(answer: AnnotatedText, reference: Node) -> Fields:
    columns = reference["content.row"]
    row = "\n".join(f"{at['column_name'].text}: {at['column_value'].text}" for at in columns)
    text = reference["content.text"].text or row
    url = next(
        filter(None, (at["uri", "url"].text for _, at in reference["location"].pairs())), None
    )
    return source(answer.number_for((url, text)), text, reference["metadata"]) | {"url": url}


def _add_converse(answer: AnnotatedText, blocks: Node, whole: set[str]) -> None:
    for block in blocks:
        pieces = list(block["citations_content.content"]) or [block]
        part = answer.add_text("".join(piece["text"].text for piece in pieces))
        for citation in block["citations_content.citations"]:
            location = next((at for _, at in citation["location"].pairs()), Node(None))
            source_id = _block_source_id(answer, location, location["url"])
            if source_id not in whole:
                excerpt = "\n".join(each["text"].text for each in citation["source_content"])
                answer.add_source(source(source_id, excerpt, citation))
            answer.cite_span(part, [source_id])


def gemini(reply: Node) -> Fields:
    """Offsets count UTF-8 bytes within one part, chunks count from 0, and zeros are left out."""
    answer = AnnotatedText()
    candidate = reply["candidates.0"]
    parts = [
        answer.add_text("" if part["thought"].value else part["text"].text)
        for part in candidate["content.parts"]
    ]
    for number, chunk in enumerate(candidate["grounding_metadata.grounding_chunks"], start=1):
        about = chunk["retrieved_context", "web", "maps"]
        answer.add_source(source(number, about["text", "rag_chunk.text"].text, about))
    for support in candidate["grounding_metadata.grounding_supports"]:
        segment = support["segment"]
        part = _item(parts, segment["part_index"])
        if segment["text"].text not in part.text:
            part = next((each for each in parts if segment["text"].text in each.text), part)
        encoded = part.text.encode(errors="replace")
        start, end = (
            len(encoded[: _offset(segment[key])].decode(errors="ignore"))
            for key in ("start_index", "end_index")
        )
        span = part.locate(segment["text"], start) if segment["text"] else (start, end)
        indices = support["grounding_chunk_indices"]
        answer.cite_span(part, [str(index.number + 1) for index in indices], span)
    return answer.fields()


def _offset(offset: Node) -> int:
    return offset.number if offset else 0


def _item(parts: list[Part], index: Node) -> Part:
    if _offset(index) >= len(parts):
        raise index.invalid("the reply has no such part")
    return parts[_offset(index)]


OPENAI = Stack(
    "openai",
    openai,
    (
        "output.0.type",
        "choices.0.message",
        "content.0.text.value",
        "content.0.annotations",
        "text annotations",
    ),
    advice='For file search, OpenAI returns it with include=["file_search_call.results"].',
)
ANTHROPIC = Stack("anthropic", anthropic, ("content.0.type", "response.content.0.type"))
COHERE = Stack("cohere", cohere, ("message.content.0.type", "text citations", "text documents"))
BEDROCK = Stack("bedrock", bedrock, ("output.text", "output.message.content"))
GEMINI = Stack("gemini", gemini, ("candidates.0.content.parts",))
