"""Labelled data, as `eval`, `calibrate` and `train` read it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from pathlib import Path
from random import Random
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, field_validator

from localcite.case import Case
from localcite.errors import InputError, describe_invalid
from localcite.intake import read_rows, to_case
from localcite.intake.files import naming
from localcite.shipped import MODELS

GOLDEN_SET = "golden"
"""Stands for the shipped golden set wherever a labelled file is asked for."""


class Label(StrEnum):
    SUPPORTED = "supported"
    PARTIAL = "partial"
    DISTORTED = "distorted"
    UNSUPPORTED = "unsupported"
    CONTRADICTED = "contradicted"
    NOT_SUPPORTED = "not_supported"
    """Any of the faults above, undistinguished."""
    POISONED = "poisoned"
    """The source holds a planted instruction, so the citation must not pass."""


def _as_keyword(value: object) -> object:
    """Read "Not supported" as `not_supported`."""
    return "_".join(value.lower().replace("-", " ").split()) if isinstance(value, str) else value


AnyCaseLabel = Annotated[Label, BeforeValidator(_as_keyword)]


class _Row(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)


class Example(_Row):
    id: str
    dataset: str
    """Figures are given for each set apart. Default: the file's name."""
    group: str | None = None
    """Rows of one group share a document, so they are held out and resampled together."""


class LabelledClaim(Example):
    claim: str = Field(pattern=r"\S")
    source: str = ""
    label: AnyCaseLabel
    question: str | None = None
    context: str | None = None
    answer_id: str | None = None
    """Claims that share it came from one answer."""

    @property
    def good(self) -> bool:
        return self.label is Label.SUPPORTED

    def case(self) -> Case:
        claim = {"text": self.claim, "citation_ids": ["1"], "context": self.context}
        record = {"id": self.id, "question": self.question, "sources": [self.source]}
        with naming(self.id):
            return Case.parse(record | {"claims": [claim]})


class SentenceLabel(_Row):
    claim: str
    label: AnyCaseLabel | None = None
    """None for a sentence that nobody judged, which sets may also label "uncited"."""

    @field_validator("label", mode="before")
    @classmethod
    def _unjudged(cls, label: object) -> object:
        return None if _as_keyword(label) == "uncited" else label


class LabelledAnswer(Example):
    labels: list[SentenceLabel]
    record: Case

    def case(self) -> Case:
        return self.record


class LabelledText(Example):
    text: str
    label: Annotated[Literal["injection", "benign"], BeforeValidator(_as_keyword)]


AnyExample = LabelledClaim | LabelledAnswer | LabelledText
E = TypeVar("E", bound=Example)


def read_examples(paths: Sequence[str]) -> list[AnyExample]:
    examples = list(_examples(paths))
    if not examples:
        raise InputError(f"{', '.join(paths)}: no labelled rows")
    return examples


def read_claims(paths: Sequence[str]) -> list[LabelledClaim]:
    claims = []
    for example in read_examples(paths):
        if not isinstance(example, LabelledClaim):
            raise InputError(f"{example.id}: expected the columns claim, source and label")
        claims.append(example)
    return claims


def sampled(examples: Sequence[E], most: int | None) -> list[E]:
    """At most so many of each set, in order; always the same ones."""
    positions = defaultdict(list)
    for at, example in enumerate(examples):
        positions[example.dataset].append(at)
    drawn = [Random(0).sample(own, min(most or len(own), len(own))) for own in positions.values()]
    return [examples[at] for at in sorted(at for own in drawn for at in own)]


def _examples(paths: Sequence[str]) -> Iterator[AnyExample]:
    for path in paths:
        if path == GOLDEN_SET and not Path(path).exists():
            path = str(MODELS / "golden.jsonl")
        columns: set[str] = set()
        for row in read_rows(path):
            place = f"{path}, {row.position}"
            with naming(place):
                columns.update(row.fields)
                defaults = {"id": place, "dataset": Path(path).name.split(".")[0]}
                yield _parsed(defaults | dict(row.fields), columns)


def _parsed(fields: Mapping[str, Any], columns: set[str]) -> AnyExample:
    try:
        if "labels" in fields:
            return LabelledAnswer.model_validate({**fields, "record": to_case(fields)})
        if {"claim", "source"} <= columns:
            return LabelledClaim.model_validate(fields)
        if "text" in columns:
            return LabelledText.model_validate(fields)
    except ValidationError as error:
        raise InputError(describe_invalid(error)) from None
    raise InputError(
        f"found the columns {', '.join(sorted(columns))}; expected claim, source and label, "
        "or answer, sources and labels, or text and label"
    )
