"""Bringing in the memory that other tools keep. The source is only ever read."""
