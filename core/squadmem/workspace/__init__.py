"""The root, its settings, the tree of Times and Squads, and reading files."""
