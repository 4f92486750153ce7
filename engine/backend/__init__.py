"""Translating on an OpenAI-compatible server, for the directions that an administrator routes to one."""
