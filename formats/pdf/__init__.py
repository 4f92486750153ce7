"""PDF: the source text is taken out, and the translation is set in its place."""

from formats.pdf.extraction import extract
from formats.pdf.rebuilding import rebuild

HAS_PAGES = True  # It obeys `Source.pages`.

__all__ = ["HAS_PAGES", "extract", "rebuild"]
