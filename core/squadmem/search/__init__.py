"""The index, queries and access counts."""
