"""Telling the user which words OCR may have misread."""

from collections.abc import Iterable

from formats.quoting import quoted


def note_doubts(words: Iterable[str]) -> list[str]:
    listed = quoted(words)
    return [f"Some words were hard to make out, and may be misread: {listed}."] if listed else []
