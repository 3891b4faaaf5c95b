"""The screen for a folder with no workspace."""
