"""Measures and calibrates localcite on labelled data."""
