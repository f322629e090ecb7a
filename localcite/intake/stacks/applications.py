"""Applications whose answers carry their own markers. Each numbers its sources its own way."""

import re
from collections import Counter

from localcite.intake.json_rows import parse_json
from localcite.intake.stacks.node import Node
from localcite.intake.stacks.stack import Fields, Stack, source

_ONYX_HIGHLIGHT = re.compile("</?hi>")
_GRAPHRAG_BOOKKEEPING = {"id", "in_context", "rank", "weight", "occurrence weight", "links"}


def open_webui(reply: Node) -> Fields:
    """`[n]` is the n-th distinct document, however many chunks each has."""
    numbers: dict[str | None, int] = {}
    sources = []
    for group in reply["sources"]:
        for index, chunk in enumerate(group["document"]):
            about = group[f"metadata.{index}"]
            name = about["source"].label or group["source.id"].label
            number = numbers.setdefault(name, len(numbers) + 1)
            sources.append(source(number, chunk.text, about or group["source"]))
    answer = reply["choices.0.message.content", "message.content", "content", "answer"]
    return {"answer": answer.text, "sources": sources}


def ragflow(reply: Node) -> Fields:
    """Chunks count from 0, except that an agent's reply keys them by id."""
    body = reply["choices.0.message", "data"] or reply
    chunks = body["reference.chunks", "reference"]
    keyed = chunks.pairs() if isinstance(chunks.value, dict) else enumerate(chunks)
    sources = [
        source(key, chunk["content", "content_with_weight"].text, chunk)
        | {"title": chunk["document_name", "docnm_kwd"].label}
        for key, chunk in keyed
    ]
    return {"answer": body["answer", "content"].text, "sources": sources}


def onyx(reply: Node) -> Fields:
    numbers: dict[str | None, list[str | None]] = {}
    for citation in reply["citation_info", "citations"]:
        number = citation["citation_number", "citation_num"].label
        numbers.setdefault(citation["document_id"].label, []).append(number)
    documents = list(reply["top_documents", "documents"])
    documents += [each for call in reply["tool_calls"] for each in call["search_docs"]]
    sources = {}
    for document in documents:
        excerpts = [document["blurb"].text, *(each.text for each in document["match_highlights"])]
        text = document["content"].text or _ONYX_HIGHLIGHT.sub("", "\n\n".join(excerpts)).strip()
        name = document["document_id"].label
        title = {"title": document["semantic_identifier"].label}
        for number in numbers.get(name, [name]):
            sources[number, text] = source(number, text, document) | title
    returned = {number for number, _ in sources}
    absent = [
        {"id": number, "text": "", "title": name}
        for name, cited in numbers.items()
        for number in cited
        if number not in returned
    ]
    return {"answer": reply["answer"].text, "sources": [*sources.values(), *absent]}


def graphrag(result: Node) -> Fields:
    """An id names a record within its table, as in `Sources:15`."""
    sources = []
    for table, rows in result["context_data"].pairs():
        for row in Node(_as_rows(rows.value), rows.path):
            if row["id"] and row["in_context"].value is not False:
                cells = [f"{key}: {cell.value}" for key, cell in row.pairs() if _says(key, cell)]
                text = row["text", "content"].text or "\n".join(cells)
                about = Node({"title": row["title"].value})
                sources.append(source(f"{table.title()}:{row['id'].label}", text, about))
    return {
        "question": result["query", "question"].text,
        "answer": result["response"].text,
        "sources": sources,
    }


def _as_rows(table: object) -> object:
    return table.to_dict("records") if hasattr(table, "to_dict") else table


def _says(column: str, cell: Node) -> bool:
    return bool(cell) and cell.value != "" and column not in _GRAPHRAG_BOOKKEEPING


def azure_on_your_data(reply: Node) -> Fields:
    message = reply["choices.0.message"]
    citations = message["context.citations"]
    if tool_message := message["context.messages.0.content"]:
        citations = Node(parse_json(tool_message.text), tool_message.path)["citations"]
    sources = [
        source(f"doc{number}", citation["content"].text, citation)
        for number, citation in enumerate(citations, start=1)
    ]
    return {"answer": message["content"].text, "sources": sources}


def azure_search_demo(reply: Node) -> Fields:
    """Each data point is `name: text`, and a marker may give only the end of a name."""
    answer = reply["message.content", "output_text", "answer"].text
    points = reply["context.data_points.text", "context.data_points"]
    named = [point.text.partition(": ")[::2] for point in points]
    endings = {name: name.rpartition("/")[2] for name, _ in named}
    owners = Counter(endings.values())
    ids = {
        name: ending if owners[ending] == 1 and f"[{name}]" not in answer else name
        for name, ending in endings.items()
    }
    return {"answer": answer, "sources": [{"id": ids[name], "text": text} for name, text in named]}


def perplexity(reply: Node) -> Fields:
    results = {result["url"].text: result for result in reply["search_results"]}
    urls = [url.text for url in reply["citations"]] or list(results)
    about = [results.get(url, Node({"url": url})) for url in urls]
    sources = [source(number, each["snippet"].text, each) for number, each in enumerate(about, 1)]
    return {"answer": reply["choices.0.message.content"].text, "sources": sources}


OPEN_WEBUI = Stack("open-webui", open_webui, ("sources.0.document.0",), has_own_sources=True)
RAGFLOW = Stack(
    "ragflow",
    ragflow,
    ("answer reference.chunks", "data.answer data.reference", "choices.0.message.reference"),
)
ONYX = Stack("onyx", onyx, ("answer top_documents", "answer citations.0.citation_number"))
GRAPHRAG = Stack("graphrag", graphrag, ("response context_data",))
AZURE = Stack("azure", azure_on_your_data, ("choices.0.message.context",))
AZURE_SEARCH_DEMO = Stack("azure-search-demo", azure_search_demo, ("context.data_points",))
PERPLEXITY = Stack("perplexity", perplexity, ("choices citations", "choices search_results"))
