"""What the columns of a table are called, and the lists and objects that its cells hold."""

import ast
import re
import warnings
from collections.abc import Iterable

from localcite.errors import InputError
from localcite.intake.json_rows import parse_json
from localcite.intake.row import field_name

_TEXT_COLUMNS = frozenset(
    """id question answer index_snapshot generator_model risk_level user_input response input
    actual_output output query claim source label""".split()
)
_LIST_COLUMNS = frozenset(
    "sources claims retrieved_contexts contexts retrieval_context docs documents".split()
)

_OPENS_LITERAL = re.compile(r"""\[\s*(?:["'{\[\]]|$)|\{""")
_STRING = re.compile(r"""('(?:[^'\\]|\\.)*+'?|"(?:[^"\\]|\\.)*+"?)(\s++(?=['"]))?""", re.DOTALL)


def header_score(cells: Iterable[object]) -> int:
    """How many of these cells name a column that localcite reads."""
    names = {field_name(cell) for cell in cells if isinstance(cell, str) and len(cell) < 100}
    return len(names & (_TEXT_COLUMNS | _LIST_COLUMNS))


def cell_value(column: str, cell: object) -> object:
    """Decode a list or object written as JSON or as Python prints it. Prose stays as it is."""
    if not isinstance(cell, str) or column in _TEXT_COLUMNS or not _OPENS_LITERAL.match(cell):
        return cell
    try:
        return parse_json(cell)
    except InputError as not_json:
        try:
            return _python_literal(cell)
        except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
            if column in _LIST_COLUMNS:
                raise InputError(f"{column}: {not_json}") from None
            return cell


def _python_literal(cell: str) -> object:
    # NumPy prints ['a' 'b'], which Python would read as the one string 'ab'.
    with_commas = _STRING.sub(lambda match: match[1] + ("," if match[2] else ""), cell)
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(with_commas, mode="eval")
    for node in ast.walk(tree):
        if isinstance(node, ast.Dict) and len({*map(repr, map(_key, node.keys))}) < len(node.keys):
            raise ValueError("a key appears twice")
    return ast.literal_eval(tree)


def _key(node: ast.expr | None) -> object:
    return node.value if isinstance(node, ast.Constant) else node
