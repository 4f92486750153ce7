"""Word and PowerPoint files: the text is rewritten inside the package, and every other byte is copied."""

from formats.ooxml.document import extract, rebuild

__all__ = ["extract", "rebuild"]
