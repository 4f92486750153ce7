"""Keeping longer text readable on a sheet."""
