"""What waits for a person: drafts, new entries, likenesses, outdated citations and doubtful files."""
