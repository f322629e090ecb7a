"""Cuts a source into passages once, and picks the few that bear on a claim."""

from localcite.evidence.index import SourceIndex
from localcite.evidence.selection import select_evidence
from localcite.evidence.types import Evidence, Passage

__all__ = ["Evidence", "Passage", "SourceIndex", "select_evidence"]
