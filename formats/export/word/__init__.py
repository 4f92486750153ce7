"""A PDF or a picture as a Word file that edits like a typed one."""

from formats.export.word.document import write

__all__ = ["write"]
