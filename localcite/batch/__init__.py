"""Verifies a file of answers in constant memory, and resumes where it was stopped."""
