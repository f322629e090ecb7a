"""The layer between a pipeline and its user: check, repair, log, and hold for review."""

from localcite.gate.gate import Gate
from localcite.gate.outcome import Outcome, Standing
from localcite.gate.request import RepairRequest

__all__ = ["Gate", "Outcome", "RepairRequest", "Standing"]
