"""Decides what to ask the judges about each claim, and turns their answers into verdicts."""
