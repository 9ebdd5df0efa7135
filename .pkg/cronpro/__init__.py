"""A local-first scheduler for AI agents and people."""
