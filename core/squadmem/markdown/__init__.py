"""Text to model and back, with no I/O."""
