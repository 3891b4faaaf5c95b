"""The decay screen."""
