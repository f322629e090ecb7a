"""Adapters from the shapes of RAG stacks onto the one input type."""

from dataclasses import replace

from localcite.errors import InputError
from localcite.intake.row import Record
from localcite.intake.stacks import applications, frameworks, providers
from localcite.intake.stacks.node import Node
from localcite.intake.stacks.stack import Stack

NATIVE = Stack(
    "localcite",
    lambda record: dict(record.value),
    ("answer sources", "claims sources"),
    has_own_sources=True,
)

# The first to recognise a record reads it. Stacks that also use the keys `answer` or `sources`
# come before the native shape only if another key tells them apart for certain.
_IN_ORDER = (
    applications.OPEN_WEBUI,
    applications.RAGFLOW,
    applications.ONYX,
    replace(frameworks.LANGCHAIN, shapes=("answer sources.0.page_content",)),
    NATIVE,
    applications.GRAPHRAG,
    applications.AZURE,
    applications.AZURE_SEARCH_DEMO,
    applications.PERPLEXITY,
    providers.OPENAI,
    providers.ANTHROPIC,
    providers.COHERE,
    providers.BEDROCK,
    providers.GEMINI,
    frameworks.LLAMAINDEX,
    frameworks.HAYSTACK,
    frameworks.RAGAS,
    frameworks.DEEPEVAL,
    frameworks.LANGCHAIN,
    frameworks.ALCE,
)
STACKS = {stack.name: stack for stack in _IN_ORDER}


def recognise(record: Record) -> Stack | None:
    return next((stack for stack in _IN_ORDER if stack.recognises(Node(record))), None)


def unknown_shape(record: Record, stack: Stack | None = None) -> InputError:
    """Lists the keys found beside those wanted."""
    keys = [key[:40] for key, value in record.items() if value is not None]
    found = ", ".join([*keys[:20], *(["..."] if keys[20:] else [])]) or "none"
    if stack and stack is not NATIVE:
        wanted = "; or ".join(" and ".join(shape.split()) for shape in stack.shapes)
        return InputError(
            f"not in the shape of {stack.name}. Keys found: {found}. Wanted: {wanted}"
        )
    missing = "sources" if {"answer", "claims"} & set(keys) else "answer"
    return InputError(
        f"{missing}: missing. Keys found: {found}. Wanted: answer (or claims) and sources,"
        f" or a record from {', '.join(sorted(set(STACKS) - {NATIVE.name}))}"
    )
