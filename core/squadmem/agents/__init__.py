"""Hooks and the MCP server for coding agents."""
