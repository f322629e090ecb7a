"""Makes a case of a record or a file."""

from localcite.case import Case
from localcite.intake.files import display_name, naming, read_text
from localcite.intake.json_rows import parse_json
from localcite.intake.row import as_record


def to_case(record: object) -> Case:
    return Case.parse(as_record(record))


def read_case(path: str) -> Case:
    """The one answer in a file; `-` is standard input."""
    with naming(display_name(path)):
        return to_case(parse_json(read_text(path)))
