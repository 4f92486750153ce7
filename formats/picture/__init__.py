"""Scans, photographs and screenshots: read as scanned pages, and written as a PDF or a picture."""

from formats.pdf import extract
from formats.picture.rebuilding import rebuild

HAS_PAGES = True  # A TIFF may have several.

__all__ = ["HAS_PAGES", "extract", "rebuild"]
