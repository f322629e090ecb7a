"""Split an answer into claims, the markers that cite them, and text with nothing to check."""

from localcite.claims.skipping import Reason
from localcite.claims.split import split_answer
from localcite.claims.types import Claim, SplitAnswer

__all__ = ["Claim", "Reason", "SplitAnswer", "split_answer"]
