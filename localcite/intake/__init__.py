"""Turns files, and the replies of RAG stacks, into cases."""

from localcite.intake.cases import read_case, to_case
from localcite.intake.documents import Library
from localcite.intake.row import Row
from localcite.intake.rows import read_rows

__all__ = ["Library", "Row", "read_case", "read_rows", "to_case"]
