"""The embedded judge: an entailment classifier on selected evidence, calibrated."""

from localcite.judges.screen.screen import Screen

__all__ = ["Screen"]
