"""Resumable plans."""
