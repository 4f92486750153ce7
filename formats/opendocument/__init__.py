"""OpenDocument texts, decks, spreadsheets and drawings, edited in place."""

from formats.opendocument.locks import extract, rebuild

__all__ = ["extract", "rebuild"]
