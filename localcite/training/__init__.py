"""Fine-tunes the screen on labelled claims."""
