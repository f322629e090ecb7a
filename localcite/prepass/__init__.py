"""Checks that need no model. What they find is final."""
