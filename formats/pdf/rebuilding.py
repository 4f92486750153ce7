"""From a PDF and its translated passages to the translated PDF, a page at a time."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import pikepdf

from formats.base import Layout, Passage, Source
from formats.errors import DocumentRefused
from formats.page_ranges import chosen_pages
from formats.pdf.bilingual.alternating import alternate
from formats.pdf.bilingual.spreads import spread
from formats.pdf.bilingual.twins import make_twins
from formats.pdf.content.removal import compressed, without
from formats.pdf.document import DAMAGED, Document, name_pages, open_document
from formats.pdf.labels import find_labels
from formats.pdf.layout.hyphens import join_lines
from formats.pdf.layout.model import Page
from formats.pdf.layout.page import read_page
from formats.pdf.passages import from_segment
from formats.pdf.typeset.page import Part, SetPage, set_page, share_out
from formats.pdf.writing.annotations import move_annotations
from formats.pdf.writing.appearances import redraw
from formats.pdf.writing.fonts import EmbeddedFonts
from formats.pdf.writing.painter import Painter

logger = logging.getLogger(__name__)

ARRANGEMENTS = {Layout.BILINGUAL: spread, Layout.ALTERNATING: alternate}
NOTES = {
    "failed": "Left as it was, because the translation could not be set: {}.",
    "tiny": "Some text had to be set very small to fit: {}.",
}


class PageChanged(Exception):
    """The page is no longer read as it was when its passages were extracted."""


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
        on_pages = [passage for passage in passages if "blocks" in passage.place]
        noted = _translate_pages(document, targets, on_pages, language, fonts)
        labels = find_labels(document, targets)
        for passage in passages:
            if label := labels.get(passage.place.get("label", "")):
                label.write(passage.segment.text, bilingual=bool(arrange))
                if label.shown_by is not None:
                    redraw(document, label.shown_by, passage.segment.text, language, fonts)
        fonts.finish()
        if arrange:
            arrange(document, targets)
        elif on_pages and 2 * len(chosen) > len(document.pages):
            document.objects.Root.Lang = pikepdf.String(language)
        try:
            document.save(output)
        except pikepdf.PdfError as error:
            raise DocumentRefused(DAMAGED) from error
    return [NOTES[cause].format(name_pages(pages)) for cause, pages in noted.items()]


def _translate_pages(
    document: Document,
    targets: dict[int, pikepdf.Object],
    passages: list[Passage],
    language: str,
    fonts: EmbeddedFonts,
) -> dict[str, list[int]]:
    starting: dict[int, list[Passage]] = defaultdict(list)
    for passage in passages:
        starting[passage.place["blocks"][0][0]].append(passage)
    pages: dict[int, Page] = {}  # this page, and those that its paragraphs run on to
    parts: dict[int, list[Part]] = defaultdict(list)
    noted: dict[str, list[int]] = defaultdict(list)
    for index in sorted({block[0] for passage in passages for block in passage.place["blocks"]}):
        try:
            shares = [share for p in starting[index] for share in _share(document, pages, p, language)]
            for number, part in shares:
                parts[number].append(part)
            if parts[index]:
                done = set_page(pages[index], parts[index])
                _write(document, pages[index], targets[index], parts[index], done, fonts)
                if done.has_tiny_text:
                    noted["tiny"].append(index)
        except Exception:
            logger.info("Page %d could not be rebuilt", index + 1, exc_info=True)
            noted["failed"].append(index)
        pages.pop(index, None)
        parts.pop(index, None)
    return noted


def _share(
    document: Document, pages: dict[int, Page], passage: Passage, language: str
) -> list[tuple[int, Part]]:
    """The parts of a translation, each with the page that it goes on."""
    numbers, paragraphs = [], []
    for number, index, checksum in passage.place["blocks"]:
        if number not in pages:
            pages[number] = read_page(document, number)
        paragraph = pages[number].paragraphs[index]
        if paragraph.checksum != checksum:
            raise PageChanged
        numbers.append(number)
        paragraphs.append(paragraph)
    pieces = from_segment(passage.segment, join_lines([paragraph.pieces for paragraph in paragraphs]))
    return list(zip(numbers, share_out(pieces, paragraphs, language), strict=True))


def _write(
    document: Document,
    page: Page,
    target: pikepdf.Object,
    parts: list[Part],
    done: SetPage,
    fonts: EmbeddedFonts,
) -> None:
    gone = {mark for part in parts for mark in part.paragraph.marks} | set(done.covered_dots)
    for old in sorted(page.replaced, key=lambda glyph: -glyph.order):
        if page.replaced[old] in gone:  # An edge of it may show beside its patch.
            gone.add(old)
    kept, resources = without(document.objects, page.content.canvas, gone)
    added = Painter(resources, fonts, page.to_view).paint(done.lines)
    move_annotations(document, page, target, done.lines)
    target.Contents, target.Resources = compressed(document.objects, kept + added), resources
