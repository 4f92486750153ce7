"""Putting typeset text, its fonts and its links into the file."""
