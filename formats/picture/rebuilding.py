"""From a picture and its translated passages to a PDF, or to another picture."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from PIL import Image

from formats import pdf
from formats.base import Layout, Passage, Source
from formats.errors import DocumentRefused
from formats.ocr.frames import Frame
from formats.page_ranges import chosen_pages
from formats.pdf.document import Document, open_document
from formats.pdf.setting import Translations
from formats.picture.redrawing import redrawn
from formats.picture.saving import KINDS, save


def rebuild(
    source: Source,
    passages: Sequence[Passage],
    language: str,
    output: Path,
    layout: Layout = Layout.TRANSLATED,
) -> list[str]:
    """In the format that the output's extension names, or else in the picture's own."""
    if output.suffix.lower() == ".pdf":
        return pdf.rebuild(source, passages, language, output, layout)
    with open_document(source) as document:
        kind = KINDS.get(output.suffix.lower(), document.frames[0].kind)
        chosen = chosen_pages(source.pages, len(document.frames))
        if kind != "TIFF" and len(chosen) > 1:
            raise DocumentRefused(
                f"A {kind} file holds one page, not {len(chosen):,}. Choose TIFF or PDF, or one page."
            )
        if kind != "TIFF" and layout == Layout.ALTERNATING:
            layout = Layout.BILINGUAL
        translations = Translations(document, passages, language)
        shown = range(len(document.frames)) if kind == "TIFF" else chosen
        save(_pages(document, translations, shown, layout), kind, output)
    return translations.notes


def _pages(
    document: Document, translations: Translations, shown: Sequence[int], layout: Layout
) -> Iterator[tuple[Image.Image, Frame]]:
    chosen = set(chosen_pages(document.source.pages, len(document.frames)))
    ahead = iter(translations)
    following = next(ahead, None)
    for index in shown:
        frame, image = document.frames[index], None
        if following and following.page.index == index:
            with translations.trying(index):
                image = redrawn(document, following)
            following = next(ahead, None)
        image = image or frame.image()
        if index in chosen and layout == Layout.ALTERNATING:
            yield frame.image(), frame
        elif index in chosen and layout == Layout.BILINGUAL:
            both = frame.image().crop((0, 0, 2 * image.width, image.height))
            both.paste(image, (image.width, 0))
            image = both
        yield image, frame
