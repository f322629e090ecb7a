"""Labelled claims, as `eval`, `calibrate` and `train` read them."""

from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from localcite.case import Case
from localcite.errors import InputError, describe_invalid
from localcite.intake import read_rows
from localcite.intake.files import naming

Labelled = TypeVar("Labelled", bound="Example")


class Label(StrEnum):
    SUPPORTED = "supported"
    PARTIAL = "partial"
    DISTORTED = "distorted"
    UNSUPPORTED = "unsupported"
    CONTRADICTED = "contradicted"
    NOT_SUPPORTED = "not_supported"
    """Any of the faults, undistinguished."""


def as_keyword(value: object) -> object:
    """Read "Not supported" as `not_supported`."""
    return "_".join(value.lower().replace("-", " ").split()) if isinstance(value, str) else value


AnyCaseLabel = Annotated[Label, BeforeValidator(as_keyword)]


class Example(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    id: str
    dataset: str
    """Figures are given for each set apart. Default: the file's name."""


class LabelledClaim(Example):
    claim: str = Field(pattern=r"\S")
    source: str
    label: AnyCaseLabel
    question: str | None = None
    context: str | None = None
    group: str | None = None
    """Rows of one group share a document, so they are never split between fitting and checking."""

    @property
    def good(self) -> bool:
        return self.label is Label.SUPPORTED

    def case(self) -> Case:
        claim = {"text": self.claim, "citation_ids": ["source"], "context": self.context}
        sources = {"source": self.source}
        return Case.parse(
            {"id": self.id, "question": self.question, "claims": [claim], "sources": sources}
        )


def read_claims(paths: Sequence[str]) -> list[LabelledClaim]:
    return [parse(LabelledClaim, fields, place) for fields, place in labelled_rows(paths)]


def labelled_rows(paths: Sequence[str]) -> Iterator[tuple[dict[str, Any], str]]:
    """Each row's fields, and its place for error messages."""
    for path in paths:
        for row in read_rows(path):
            place = f"{path}, {row.position}"
            with naming(place):
                fields = row.fields
            yield {"id": place, "dataset": Path(path).name.split(".")[0], **fields}, place


def parse(kind: type[Labelled], fields: Mapping[str, Any], place: str) -> Labelled:
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        raise InputError(f"{place}: {describe_invalid(error)}") from None
