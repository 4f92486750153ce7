"""Plain text. Blank lines part paragraphs; the result is UTF-8 with the source's line ends."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path

import chardet

from engine.text.segment import Segment, Span
from formats.base import Extraction, Layout, Passage, Source
from formats.errors import DocumentRefused
from formats.plain.paragraphs import find_paragraphs


def extract(source: Source) -> Extraction:
    text, _ = _read(source.path)
    passages = (
        Passage({"start": start, "end": end}, Segment.of([Span(unicodedata.normalize("NFC", prose))]))
        for start, end, prose in find_paragraphs(text)
    )
    return Extraction([passage for passage in passages if passage.segment.has_words])


def rebuild(
    source: Source,
    passages: Sequence[Passage],
    language: str,
    output: Path,
    layout: Layout = Layout.TRANSLATED,
) -> list[str]:
    text, line_end = _read(source.path)
    with output.open("w", encoding="utf-8", newline=line_end) as file:
        done = 0
        for passage in sorted(passages, key=lambda passage: passage.place["start"]):
            file.write(text[done : passage.place["start"]] + passage.segment.text)
            done = passage.place["end"]
        file.write(text[done:])
    return []


def _read(path: Path) -> tuple[str, str]:
    data = path.read_bytes()
    # Plain ASCII can pass for these two, which nobody saves.
    encoding = chardet.detect(data, max_bytes=len(data), exclude_encodings=["hz", "utf-7"])["encoding"]
    if encoding is None:
        raise DocumentRefused(
            "The file is named as text, but holds binary data. Save it again as UTF-8 text."
        )
    try:
        with path.open(encoding=encoding) as file:
            return file.read(), "\r\n" if file.newlines == "\r\n" else "\n"
    except UnicodeError as error:
        raise DocumentRefused(
            f"The text is damaged, or is not all in one encoding ({encoding}). Save it again as UTF-8."
        ) from error
