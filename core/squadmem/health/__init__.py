"""Reports on the memory as a whole."""
