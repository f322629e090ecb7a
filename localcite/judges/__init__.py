"""Models that judge whether sources back a claim."""
