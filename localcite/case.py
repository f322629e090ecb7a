"""The input: an answer and the sources it cites."""

import re
import uuid
from collections.abc import Mapping
from enum import StrEnum
from typing import Annotated, Any, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    JsonValue,
    NonNegativeInt,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic_core import PydanticSerializationError, to_json

from localcite.errors import InputError, describe_invalid

MAX_ANSWER_CHARACTERS = 200_000
MAX_SOURCE_CHARACTERS = 10_000_000
MAX_SOURCES = 2_000
MAX_CLAIMS = 2_000
MAX_CITATIONS = 10_000
MAX_LABEL_CHARACTERS = 4_000
MAX_METADATA_DEPTH = 64

_WORDLESS = re.compile(r"(?:</?[a-zA-Z][^<>]*>|[\W_])*+")


def _fold_case(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


class RiskLevel(StrEnum):
    """How much a wrong pass would cost, from least to most."""

    STANDARD = "standard"
    HIGH = "high"
    REGULATED = "regulated"


AnyCaseRiskLevel = Annotated[RiskLevel, BeforeValidator(_fold_case)]
Label = Annotated[str, Field(max_length=MAX_LABEL_CHARACTERS, coerce_numbers_to_str=True)]
Prose = Annotated[str, Field(max_length=MAX_ANSWER_CHARACTERS)]


class _Input(BaseModel):
    model_config = ConfigDict(
        frozen=True, use_attribute_docstrings=True, allow_inf_nan=False, defer_build=True
    )

    @model_validator(mode="before")
    @classmethod
    def _null_means_absent(cls, value: Any) -> Any:
        if isinstance(value, Mapping):
            return {key: item for key, item in value.items() if item is not None}
        return value


class Source(_Input):
    """A document or passage that the answer may cite."""

    id: Label
    text: Annotated[str, Field(max_length=MAX_SOURCE_CHARACTERS)]
    title: Label | None = None
    url: Label | None = None
    origin: Label | None = None
    other_origins: tuple[tuple[Label | None, Label | None], ...] = ()
    """The origin and URL of each further chunk with this id. The least trusted one counts."""
    page_starts: tuple[NonNegativeInt, ...] = ()
    """For a paged document, the offset in `text` at which each page begins."""
    hidden_text: Annotated[str, Field(max_length=MAX_SOURCE_CHARACTERS)] = ""
    """What a reader would not see, such as HTML comments. Scanned, and never evidence."""
    why_empty: Label | None = None
    """For a source with no text: why, and how to supply it."""

    @property
    def characters(self) -> int:
        return len(self.text) + len(self.hidden_text)

    @property
    def empty(self) -> bool:
        """Whether it has no word to read, as with "{}" or bare tags."""
        return bool(_WORDLESS.fullmatch(self.text))


class GivenClaim(_Input):
    """A claim that the caller has split out already."""

    text: Annotated[Prose, Field(pattern=r"\S")]
    citation_ids: list[Label] = Field(default=[], max_length=MAX_SOURCES)
    context: Prose = ""
    """The text before the claim."""


class Case(_Input):
    """One answer to verify."""

    id: Label = Field(default_factory=lambda: uuid.uuid4().hex)
    """The trace id; made up when absent."""
    question: Prose = ""
    answer: Prose = ""
    """Required unless `claims` is given, when it defaults to the claims, one a line."""
    claims: list[GivenClaim] = Field(default=[], max_length=MAX_CLAIMS)
    sources: list[Source] = Field(max_length=MAX_SOURCES)
    """A map from id to text, a list of texts numbered from 1, or a list of objects."""
    index_snapshot: Label | None = None
    generator_model: Label | None = None
    metadata: JsonValue = None
    """Echoed back in the report."""
    risk_level: AnyCaseRiskLevel = RiskLevel.STANDARD
    """Can tighten the configured policy, never loosen it."""

    @classmethod
    def parse(cls, record: object) -> Self:
        """Validate a record, raising an `InputError` that names the faulty field."""
        if not isinstance(record, Mapping | cls):
            raise InputError(f"a record must be an object, not {type(record).__name__}")
        try:
            return cls.model_validate(record)
        except ValidationError as error:
            raise InputError(describe_invalid(error)) from None

    @field_validator(
        "sources",
        mode="before",
        json_schema_input_type=dict[str, str] | list[str] | list[Source],
    )
    @classmethod
    def _list_sources(cls, given: object) -> list[object]:
        if isinstance(given, Mapping):
            return [_fields(key, value) | {"id": key} for key, value in given.items()]
        if isinstance(given, list | tuple):
            return [{"id": n} | _fields(n, value) for n, value in enumerate(given, start=1)]
        raise ValueError("expected a map from id to text, or a list of texts or of objects")

    @field_validator("sources")
    @classmethod
    def _merge_chunks(cls, chunks: list[Source]) -> list[Source]:
        if sum(chunk.characters for chunk in chunks) > MAX_SOURCE_CHARACTERS:
            raise ValueError(f"over the limit of {MAX_SOURCE_CHARACTERS:,} characters in all")
        by_id: dict[str, list[Source]] = {}
        for chunk in chunks:
            by_id.setdefault(chunk.id, []).append(chunk)
        return [_merged(group) for group in by_id.values()]

    @field_validator("metadata", mode="before")
    @classmethod
    def _limit_nesting(cls, metadata: object) -> object:
        level = [metadata]
        for _ in range(MAX_METADATA_DEPTH + 1):
            level = [child for parent in level for child in _children(parent)]
            if not level:
                return metadata
        raise ValueError(f"nested deeper than the limit of {MAX_METADATA_DEPTH} levels")

    @field_validator("metadata")
    @classmethod
    def _require_writable(cls, metadata: JsonValue) -> JsonValue:
        try:
            to_json(metadata)
        except PydanticSerializationError:
            raise ValueError("holds half of a surrogate pair, which is not text") from None
        return metadata

    @model_validator(mode="after")
    def _require_answer(self) -> Self:
        if self.answer.strip():
            return self
        if not self.claims:
            raise ValueError("answer: give a non-empty answer, or claims")
        if sum(len(claim.text) + 1 for claim in self.claims) > MAX_ANSWER_CHARACTERS:
            raise ValueError(f"claims: over the limit of {MAX_ANSWER_CHARACTERS:,} characters")
        object.__setattr__(self, "answer", "\n".join(claim.text for claim in self.claims))
        return self


def _fields(key: object, value: object) -> dict[str, object]:
    if isinstance(value, str | None):
        return {"text": value or ""}
    if not isinstance(value, Source | Mapping):
        raise ValueError(f"source {key!r} must be a text or an object, not {type(value).__name__}")
    fields = dict(value)
    if fields.get("text", "") is None:
        fields["text"] = ""
    return {name: field for name, field in fields.items() if field is not None}


def _merged(chunks: list[Source]) -> Source:
    """Join chunks that share an id, losing no title or origin."""
    first, *others = chunks
    if not others:
        return first
    titles = list(dict.fromkeys(chunk.title for chunk in chunks if chunk.title))
    # Chunks with different titles may be about different things, so each keeps its own.
    texts = [
        f"# {chunk.title}\n{chunk.text}" if chunk.title and len(titles) > 1 else chunk.text
        for chunk in chunks
    ]
    origins = dict.fromkeys((x.origin, x.url) for x in chunks if x.origin or x.url)
    (origin, url), *other_origins = origins or [(None, None)]
    return first.model_copy(
        update={
            "text": "\n\n".join(texts),
            "title": titles[0] if len(titles) == 1 else None,
            "origin": origin,
            "url": url,
            "other_origins": tuple(other_origins),
            "page_starts": (),
            "hidden_text": "\n\n".join(x.hidden_text for x in chunks if x.hidden_text),
        }
    )


def _children(value: object) -> list[object]:
    if isinstance(value, Mapping):
        return list(value.values())
    return value if isinstance(value, list) else []
