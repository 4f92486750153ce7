"""Word, PowerPoint and Excel files: text is rewritten inside the package, and every other byte is copied."""

from formats.ooxml.document import extract, rebuild
from formats.ooxml.passwords import decrypt

__all__ = ["decrypt", "extract", "rebuild"]
