"""Print the JSON Schema of the input and the reports."""

import json

import click
from pydantic import BaseModel

from localcite.case import Case
from localcite.report import Audit, Rejected, Report, Trust

_MODELS: dict[str, type[BaseModel]] = {
    "input": Case,
    "report": Report,
    "audit": Audit,
    "trust": Trust,
    "rejected": Rejected,
}


@click.command("schema")
@click.argument("name", type=click.Choice(list(_MODELS), case_sensitive=False), required=False)
def command(name: str | None) -> None:
    """Print the JSON Schema of the input or a report, or all of them by name."""
    schemas = _schema(name) if name else {each: _schema(each) for each in _MODELS}
    click.echo(json.dumps(schemas, indent=2))


def _schema(name: str) -> dict[str, object]:
    schema = _MODELS[name].model_json_schema(
        mode="validation" if name == "input" else "serialization"
    )
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}
