"""Evaluation data sets, and the results of LangChain, LlamaIndex and Haystack."""

import re

from localcite.intake.stacks.annotated import AnnotatedText
from localcite.intake.stacks.node import Node
from localcite.intake.stacks.stack import Fields, Stack, source

_NUMBERED_MARKER = re.compile(r"\[[^\[\]]{0,20}\d\]")
_LLAMAINDEX_PREFIX = re.compile(r"Source (\d+):\n")


def ragas(record: Node) -> Fields:
    answer = record["response", "answer"].text
    sources = _passages(record["retrieved_contexts", "contexts"], answer)
    ids = record["retrieved_context_ids"]
    names = [each.label or "" for each in ids] if isinstance(ids.value, list) else []
    return {
        "question": record["user_input", "question"].text,
        "answer": answer,
        "sources": _as_cited(answer, sources, names),
    }


def deepeval(record: Node) -> Fields:
    answer = record["actual_output"].text
    sources = _passages(record["retrieval_context", "context"], answer)
    return {"question": record["input"].text, "answer": answer, "sources": sources}


def alce(record: Node) -> Fields:
    answer = record["output"].text
    return {"answer": answer, "sources": _passages(record["docs"], answer)}


def langchain(result: Node) -> Fields:
    given = result["source_documents", "context", "documents", "docs", "sources"]
    reply = _unwrapped(result["answer", "result"])
    # A message's standard blocks give every provider's citations one shape.
    content = reply["content_blocks"] if _blocks_in(reply["content"]) else Node(None)
    content = content or reply["content"] or reply
    sources = _passages(given, str(content.value))
    if _blocks_in(content):
        fields = _langchain_blocks(content, sources)
    else:
        for name in ("id", "metadata.id", "metadata.source"):
            names = [str(document[name].value or "") for document in _listed(given)]
            sources = _as_cited(content.text, sources, names)
        fields = {"answer": content.text, "sources": sources}
    question = result["input", "question", "query"]
    return {**fields, "question": question.value if isinstance(question.value, str) else None}


def llamaindex(response: Node) -> Fields:
    sources = []
    for position, scored in enumerate(response["source_nodes"], start=1):
        node = scored["node"] or scored
        text = node["text", "text_resource.text"].text
        prefix = _LLAMAINDEX_PREFIX.match(text)
        number, text = (prefix[1], text[prefix.end() :]) if prefix else (position, text)
        sources.append(source(number, text.removesuffix("\n"), node["metadata", "extra_info"]))
    return {
        "question": response["query", "question"].text,
        "answer": response["response"].text,
        "sources": sources,
    }


def haystack(result: Node) -> Fields:
    answers = result["answer_builder.answers", "answers"]
    if len(list(answers)) > 1:
        raise answers.invalid("holds several answers; give each as a record of its own")
    answer = answers["0"] or result
    answer = answer["init_parameters"] or answer
    sources = []
    for position, document in enumerate(answer["documents"], start=1):
        # Uncited documents may be left out, so a position is only the last resort.
        number = document["meta.source_index", "source_index"].label or position
        sources.append(source(number, document["content"].text, document["meta"] or document))
    return {"question": answer["query"].text, "answer": answer["data"].text, "sources": sources}


def _blocks_in(content: Node) -> bool:
    return isinstance(content.value, list)


def _unwrapped(node: Node) -> Node:
    """LangChain's `dumpd` puts an object's fields under `kwargs`."""
    return node["kwargs"] or node


def _listed(passages: Node) -> list[Node]:
    return [passages] if isinstance(passages.value, str) else [*map(_unwrapped, passages)]


def _passages(passages: Node, answer: str) -> list[Fields]:
    """Texts or documents, numbered from 1."""
    if isinstance(passages.value, str) and _NUMBERED_MARKER.search(answer):
        raise passages.invalid('the answer cites by number, so give a list, as in ["...", "..."]')
    return [
        source(
            number,
            (passage["page_content", "text", "content", "context"] or passage).text,
            passage["metadata", "meta"] or passage,
        )
        for number, passage in enumerate(_listed(passages), start=1)
    ]


def _as_cited(answer: str, numbered: list[Fields], names: list[str]) -> list[Fields]:
    """Call the sources by name instead of by position, if the answer does."""
    positions = {each["id"] for each in numbered}
    by_name = len(names) == len(numbered) and any(
        f"[{name}]" in answer or f"[{name}," in answer or f": {name}]" in answer
        for name in set(names) - positions - {""}
    )
    if not by_name:
        return numbered
    return [{**each, "id": name or each["id"]} for each, name in zip(numbered, names, strict=True)]


def _langchain_blocks(blocks: Node, sources: list[Fields]) -> Fields:
    answer = AnnotatedText()
    ids_by_name: dict[str | None, list[str]] = {}
    for each in sources:
        answer.add_source(each)
        for name in {each["url"], each["title"]} - {None}:
            ids_by_name.setdefault(name, []).append(each["id"])
    texts = {each["id"]: each["text"] for each in sources}
    for block in blocks:
        if isinstance(block.value, str) or block["type"].value == "text":
            part = answer.add_text((block["text"] or block).text)
            for citation in block["annotations"].of_type("citation"):
                name, excerpt = citation["url", "title"].label, citation["cited_text"].text
                ids = ids_by_name.get(name, [])
                ids = [each for each in ids if excerpt in texts[each]] or ids
                if not ids:
                    ids = [answer.number_for(name or excerpt)]
                    answer.add_source(source(ids[0], excerpt, citation))
                answer.cite(part, ids, citation["start_index"], citation["end_index"])
    return answer.fields()


RAGAS = Stack(
    "ragas",
    ragas,
    ("response retrieved_contexts", "answer contexts", "response contexts"),
)
DEEPEVAL = Stack("deepeval", deepeval, ("actual_output retrieval_context", "actual_output context"))
ALCE = Stack("alce", alce, ("output docs",))
LANGCHAIN = Stack(
    "langchain",
    langchain,
    (
        *(f"answer {key}" for key in ("context", "source_documents", "documents", "docs")),
        "result source_documents",
    ),
    has_own_sources=True,
)
LLAMAINDEX = Stack("llamaindex", llamaindex, ("response source_nodes",))
HAYSTACK = Stack(
    "haystack",
    haystack,
    (
        "data documents",
        "init_parameters.documents",
        "answers.0.documents",
        "answers.0.init_parameters",
        "answer_builder.answers",
    ),
)
