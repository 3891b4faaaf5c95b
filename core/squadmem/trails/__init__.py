"""What each agent session did, kept on this machine until a close records it."""
