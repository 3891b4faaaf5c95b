"""Hooks, skills and the MCP server for coding agents."""
