"""The forms, each of which makes one operation."""
