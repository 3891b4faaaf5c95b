"""Change sets: the only code that writes memory files."""
