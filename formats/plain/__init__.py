"""Plain text. Blank lines part paragraphs."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from engine.text.segment import Segment, Span
from formats.plain.paragraphs import find_paragraphs
from formats.text.document import Document, TextFormat
from formats.text.splice import Edit, insertion


@dataclass(frozen=True, slots=True)
class Paragraph:
    start: int
    end: int
    segment: Segment
    parting: str  # between it and a translation that follows

    def replace(self, translation: Segment) -> list[Edit]:
        return [Edit(self.start, self.end, [translation.text])]

    def follow(self, translation: Segment, language: str) -> list[Edit]:
        return [insertion(self.end, self.parting, translation.text)]


def _paragraphs(text: str) -> Iterator[Paragraph]:
    for start, end, prose in find_paragraphs(text):
        before = text[text.rfind("\n", 0, start) + 1 : start]
        line_start = start - len(before)
        # A paragraph between blank lines gets its own; a line of a list gets the next line.
        is_alone = not text[max(0, line_start - 2) : line_start].strip() and not text[end : end + 2].strip()
        segment = Segment.of([Span(unicodedata.normalize("NFC", prose))])
        yield Paragraph(start, end, segment, "\n" * (1 + is_alone) + before)


FORMAT = TextFormat(lambda text: Document(text, _paragraphs(text)))
extract, rebuild = FORMAT.extract, FORMAT.rebuild
