"""Compare the figures, units and dates of a claim with its evidence, by value."""

from localcite.prepass.figures.compare import FigureCheck, compare_figures
from localcite.prepass.figures.conflict import Conflict

__all__ = ["Conflict", "FigureCheck", "compare_figures"]
