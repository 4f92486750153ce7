"""A PDF or a picture as a PowerPoint deck, with a slide for each page."""

from collections.abc import Sequence
from pathlib import Path

from formats.base import Layout, Passage, Source
from formats.export.slides.deck import Deck
from formats.export.slides.slide import SlideWriter
from formats.pdf.document import name_pages
from formats.pdf.structure.reading import read_structure

TINY = "Some text had to be set very small to fit: {}."


def write(
    source: Source,
    passages: Sequence[Passage],
    language: str,
    output: Path,
    layout: Layout = Layout.TRANSLATED,
) -> list[str]:
    """In a bilingual deck, each page's slide is followed by its translation."""
    sheets, notes = read_structure(source, passages)
    versions = (False, True) if passages and layout != Layout.TRANSLATED else (bool(passages),)
    deck = Deck([sheet for sheet in sheets for _ in versions])
    tiny = []
    for index, canvas in enumerate(deck.canvases):
        translated = versions[index % len(versions)]
        writer = SlideWriter(canvas, translated, language if translated else source.language)
        writer.write()
        if writer.has_tiny_text:
            tiny.append(index)
    deck.save(output)
    return [*notes, TINY.format(name_pages(tiny).replace("page", "slide"))] if tiny else notes
