"""Measuring text, and finding the size at which it fits."""
