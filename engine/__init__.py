"""Verso's translation engine."""
