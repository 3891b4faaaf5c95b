"""What every screen stands on: the open store, shared actions, jobs and the ways to other screens."""
