"""Describes what FastAPI cannot see: the errors, and the bodies that the routes read themselves."""

from typing import Any

from fastapi import FastAPI
from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from localcite.service.problems import Problem

Schema = dict[str, Any]

_REFERENCE = "#/components/schemas/{model}Input"
_ERRORS = {
    401: "The key is missing, unknown or revoked.",
    403: "The key lacks the right, or the request comes from another site.",
    404: "The key's pipeline has nothing with that id.",
    408: "The body took too long to arrive.",
    409: "The request clashes with what is stored, such as an id used for other content.",
    413: "The body is too large.",
    422: "The request is not valid.",
    429: "The waiting line is full. Retry-After says when to come back.",
    503: "The models or the store cannot be used.",
}


def errors(*statuses: int) -> dict[int | str, Schema]:
    return {status: {"model": Problem, "description": _ERRORS[status]} for status in statuses}


def one(model: type[BaseModel]) -> Schema:
    return {"$ref": _REFERENCE.format(model=model.__name__)}


def array_of(model: type[BaseModel], most: int) -> Schema:
    return {"type": "array", "items": one(model), "maxItems": most}


def takes(schema: Schema) -> Schema:
    return {"requestBody": {"required": True, "content": {"application/json": {"schema": schema}}}}


def describe(app: FastAPI, *bodies: type[BaseModel]) -> Schema:
    description = app.openapi()
    _, inputs = models_json_schema(
        [(each, "validation") for each in bodies], ref_template=_REFERENCE
    )
    named = {f"{name}Input": schema for name, schema in inputs["$defs"].items()}
    description["components"]["schemas"].update(named)
    return description
