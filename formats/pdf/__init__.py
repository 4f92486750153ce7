"""Born-digital PDF: the source text is taken out, and the translation is set in its place."""

from formats.pdf.extraction import extract
from formats.pdf.rebuilding import rebuild

__all__ = ["extract", "rebuild"]
