"""Wiring squadmem into the agents' own settings, which are merged into and never replaced."""
