"""Writing new entries and notes, which several operations do."""
