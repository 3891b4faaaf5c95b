"""Briefs: what an agent needs in order to continue, within a budget."""
