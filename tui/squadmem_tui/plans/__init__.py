"""The plans screen."""
