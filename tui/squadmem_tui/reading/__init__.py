"""One text in full."""
