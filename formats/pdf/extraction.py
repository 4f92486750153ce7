"""From a PDF to its passages."""

import logging
from collections import defaultdict

from engine.text.segment import Segment, Span
from formats.base import Extraction, Passage, Source
from formats.errors import DocumentRefused
from formats.page_ranges import chosen_pages, note_missing_pages
from formats.pdf.content.fonts import UNKNOWN
from formats.pdf.document import DAMAGED, name_pages, open_document
from formats.pdf.labels import find_labels
from formats.pdf.layout.hyphens import hyphen_settler, join_lines
from formats.pdf.layout.model import Page
from formats.pdf.layout.order import Block, join_continued
from formats.pdf.layout.page import read_page
from formats.pdf.legibility import is_gibberish
from formats.pdf.passages import to_segment

logger = logging.getLogger(__name__)

NOTES = {
    "scanned": "Left untranslated, as a scan or picture with no text layer: {}.",
    "garbled": "Left untranslated, because the fonts do not say which letters they show: {}.",
    "partly garbled": "Some lines are left untranslated, because their fonts do not name their letters: {}.",
    "failed": "Left as it was, because it could not be read: {}.",
}
REFUSALS = {
    "scanned": "The PDF is a scan: it has no text layer, only pictures of its pages. "
    "Send the document that it was made from, or a PDF exported from that.",
    "garbled": "The PDF's text cannot be read: its fonts do not say which letters they show. "
    "Export it again from the document that it was made from.",
    "failed": DAMAGED,
}


def extract(source: Source) -> Extraction:
    blocks: list[Block] = []
    left: dict[str, list[int]] = defaultdict(list)
    with open_document(source) as document:
        chosen = chosen_pages(source.pages, len(document.pages))
        for index in chosen:
            try:
                page = read_page(document, index)
                found = [Block.of(page, at) for at, one in enumerate(page.paragraphs) if one.has_words]
            except Exception:
                logger.info("Page %d could not be read", index + 1, exc_info=True)
                left["failed"].append(index)
                continue
            if cause := _why_unreadable(page, found):
                left[cause].append(index)
            if cause != "garbled":
                blocks += found
        causes = [cause for cause in left if cause in REFUSALS]
        if causes and (not blocks or sum(len(left[cause]) for cause in causes) == len(chosen)):
            raise DocumentRefused(_refusal(left, causes, whole=len(chosen) == len(document.pages)))
        passages = _passages(blocks)
        for name, label in find_labels(document, document.page_objects(chosen)).items():
            if (segment := Segment.of([Span(label.text)])).has_words:
                passages.append(Passage({"label": name}, segment))
        missing = note_missing_pages(source.pages, len(document.pages))
    return Extraction(passages, missing + _notes(left))


def _notes(left: dict[str, list[int]]) -> list[str]:
    return [NOTES[cause].format(name_pages(pages)) for cause, pages in left.items()]


def _refusal(left: dict[str, list[int]], causes: list[str], whole: bool) -> str:
    if whole:
        return REFUSALS[max(causes, key=lambda cause: len(left[cause]))]
    return " ".join(["None of the chosen pages can be translated.", *_notes(left), "Choose other pages."])


def _why_unreadable(page: Page, blocks: list[Block]) -> str | None:
    glyphs = page.content.glyphs
    if sum(glyph.text == UNKNOWN for glyph in glyphs) > max(10, 0.5 * len(glyphs)):
        return "garbled"
    if is_gibberish(" ".join(paragraph.text for paragraph in page.paragraphs)):
        return "garbled"
    if any(UNKNOWN * 12 in line.characters for paragraph in page.paragraphs for line in paragraph.lines):
        return "partly garbled"
    pictured = sum(max(0, box.width) * max(0, box.height) for box, *_ in page.content.pictures)
    share = pictured / (page.view.width * page.view.height)
    # A scan may have recognised text hidden in it, or a visible stamp in its margin.
    hidden = sum(map(len, page.content.canvas.strings.values())) - len(glyphs)
    stamped = share > 0.9 and all(not 0.08 < block.box.middle / page.view.height < 0.92 for block in blocks)
    return "scanned" if share > 0.4 and (not blocks or stamped or hidden > 100 + 2 * len(glyphs)) else None


def _passages(blocks: list[Block]) -> list[Passage]:
    groups = join_continued(blocks)
    segments = [to_segment(join_lines([block.pieces for block in group])) for group in groups]
    settle = hyphen_settler(segment.text for segment in segments)
    return [
        Passage(
            {"blocks": [[block.page, block.index, block.checksum] for block in group]},
            Segment.of(Span(settle(p.text), p.style) if isinstance(p, Span) else p for p in segment.parts),
        )
        for group, segment in zip(groups, segments, strict=True)
    ]
