"""Find instructions that were planted in a source for a model to obey."""
