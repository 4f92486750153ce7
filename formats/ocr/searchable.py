"""A scan or a picture as a PDF that looks the same, with its words as invisible text."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from formats.base import Layout, Passage, Source
from formats.doubts import note_doubts
from formats.ocr.backdrop import fill_blank_pages, turn_upright
from formats.ocr.unseen import unseen_words
from formats.pdf import rebuild
from formats.pdf.content.marks import Canvas, Glyph
from formats.pdf.content.removal import compressed, without
from formats.pdf.document import open_document
from formats.pdf.pages import Pages
from formats.pdf.writing.fonts import EmbeddedFonts
from formats.pdf.writing.painter import Painter

ALREADY_SEARCHABLE = "The PDF has no scanned page, so its text could already be searched."


def write(
    source: Source,
    passages: Sequence[Passage],
    language: str,
    output: Path,
    layout: Layout = Layout.TRANSLATED,
) -> list[str]:
    if passages:
        return rebuild(source, passages, language, output, layout)
    with open_document(source) as document:
        pages, fonts = Pages(document), EmbeddedFonts(document.objects)
        for page in pages:
            if not (scan := page.scan) or not scan.words:
                continue
            target, canvas = document.pages[page.index].obj, page.content.canvas
            # Text that an earlier OCR hid goes. A stamp in real text stays, and is not written twice.
            hidden = set(_all_glyphs(canvas)).difference(scan.typed) if scan.is_whole else set()
            kept, resources = without(document.objects, canvas, {*hidden})
            stamped = {
                glyph for glyph, (line, _) in scan.words.items() if scan.is_whole and line in scan.printed
            }
            words = unseen_words(page, scan, but={*stamped})
            added = Painter(resources, fonts, page.to_view).paint(words, seen=False)
            target.Contents, target.Resources = compressed(document.objects, kept + added), resources
            turn_upright(document, page, target)
        fonts.finish()
        fill_blank_pages(document, {})
        document.save(output)
    notes = pages.notes + note_doubts(pages.doubtful)
    return notes or [ALREADY_SEARCHABLE] * (not document.readings)


def _all_glyphs(canvas: Canvas) -> Iterator[Glyph]:
    yield from (item for shown in canvas.strings.values() for item in shown if isinstance(item, Glyph))
    for form in canvas.forms.values():
        yield from _all_glyphs(form)
