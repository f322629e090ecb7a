"""Check the citations in AI answers, on your own machines."""
