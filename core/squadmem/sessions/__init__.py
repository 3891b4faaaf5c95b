"""Opening and closing sessions, and keeping L1 fresh."""
