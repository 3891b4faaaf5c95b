"""Exchanging memory between machines through git."""
