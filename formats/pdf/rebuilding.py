"""From a PDF and its translated passages to the translated PDF, a page at a time."""

from collections.abc import Sequence
from pathlib import Path

import pikepdf

from formats.base import Layout, Passage, Source
from formats.page_ranges import chosen_pages
from formats.pdf.bilingual.alternating import alternate
from formats.pdf.bilingual.spreads import spread
from formats.pdf.bilingual.twins import make_twins
from formats.pdf.content.removal import compressed, without
from formats.pdf.document import Document, open_document
from formats.pdf.labels import find_labels
from formats.pdf.setting import Translation, Translations
from formats.pdf.writing.annotations import move_annotations
from formats.pdf.writing.appearances import redraw
from formats.pdf.writing.fonts import EmbeddedFonts
from formats.pdf.writing.painter import Painter

ARRANGEMENTS = {Layout.BILINGUAL: spread, Layout.ALTERNATING: alternate}


def rebuild(
    source: Source,
    passages: Sequence[Passage],
    language: str,
    output: Path,
    layout: Layout = Layout.TRANSLATED,
) -> list[str]:
    with open_document(source) as document:
        chosen = chosen_pages(source.pages, len(document.pages))
        arrange = ARRANGEMENTS.get(layout)
        targets = make_twins(document, chosen) if arrange else document.page_objects(chosen)
        fonts = EmbeddedFonts(document.objects)
        translations = Translations(document, passages, language)
        for translation in translations:
            with translations.trying(index := translation.page.index):
                _write(document, translation, targets[index], fonts)
        labels = find_labels(document, targets)
        for passage in passages:
            if label := labels.get(passage.place.get("label", "")):
                label.write(passage.segment.text, bilingual=bool(arrange))
                if label.shown_by is not None:
                    redraw(document, label.shown_by, passage.segment.text, language, fonts)
        fonts.finish()
        if document.frames:
            from formats.ocr.backdrop import fill_blank_pages

            fill_blank_pages(document, targets)
        if arrange:
            arrange(document, targets)
        elif any("blocks" in passage.place for passage in passages) and 2 * len(chosen) > len(document.pages):
            document.objects.Root.Lang = pikepdf.String(language)
        document.save(output)
    return translations.notes


def _write(
    document: Document, translation: Translation, target: pikepdf.Object, fonts: EmbeddedFonts
) -> None:
    page, gone, lines = translation
    if page.scan:
        from formats.ocr.backdrop import backdrop_of, turn_upright
        from formats.ocr.unseen import unseen_words

        kept, resources, to_view = backdrop_of(document, page, page.scan, gone)
        painter = Painter(resources, fonts, to_view)
        added = painter.paint(lines)
        if page.scan.is_whole:  # Numbers stay in the pixels, and can be searched for too.
            added += painter.paint(unseen_words(page, page.scan, gone), seen=False)
        turn_upright(document, page, target)
    else:
        kept, resources = without(document.objects, page.content.canvas, gone)
        added = Painter(resources, fonts, page.to_view).paint(lines)
    move_annotations(document, page, target, lines)
    target.Contents, target.Resources = compressed(document.objects, kept + added), resources
