"""Building one page's model. It depends on nothing but the page, so that any process gets the same one."""

from collections import defaultdict
from copy import deepcopy
from typing import TYPE_CHECKING

import pymupdf

from formats.pdf.content.interpreter import read_content
from formats.pdf.content.marks import Canvas, Content, Glyph
from formats.pdf.document import Document
from formats.pdf.layout.anchors import field_boxes, find_anchors
from formats.pdf.layout.arranging import arrange
from formats.pdf.layout.formulas import FontUse
from formats.pdf.layout.lines import find_lines
from formats.pdf.layout.markers import attach_markers
from formats.pdf.layout.model import Line, Page
from formats.pdf.layout.needs import Need, need_of
from formats.pdf.layout.patches import find_replaced
from formats.pdf.layout.shading import claim_shading
from formats.pdf.layout.surface import ART, LETTERING, Surface
from formats.pdf.layout.vertical import turn_vertical_glyphs

if TYPE_CHECKING:
    from formats.ocr.sheets import Sheet

PAGES_BETWEEN_SWEEPS = 8
SURFACES_KEPT = 8

_recent: dict[tuple[int, ...], Surface] = {}


def read_page(document: Document, index: int) -> Page:
    """Of any kind. For many, `formats.pdf.pages.Pages` keeps all cores busy with OCR."""
    page, sheet = start_page(document, index)
    return finish_page(document, page, sheet) if sheet else page


def start_page(document: Document, index: int) -> tuple[Page, Sheet | None]:
    """The page as its operators give it, and its pixels if it needs OCR."""
    page = _typed_page(document, index)
    if not (need := Need.SCAN if document.frames else need_of(page, document.source.pictures)):
        return page, None
    from formats.ocr.sheets import sheet_of  # OpenCV takes a while to load, and few PDFs need it.

    return page, sheet_of(document, page, need)


def finish_page(document: Document, page: Page, sheet: Sheet) -> Page:
    from formats.ocr.page import scanned_page
    from formats.ocr.reading.model import Reading

    if (key := str(page.index)) not in document.readings:
        from formats.ocr.reading.reader import read

        document.readings[key] = read(sheet.to_read(document.source.language)).to_json()
    return scanned_page(page, sheet, Reading.from_json(document.readings[key]))


def blank_page(document: Document, index: int) -> Page:
    content = Content(Canvas(document.pages[index].obj, {}, []), [], [], [])
    return Page(index, *document.view(index), content, Surface.blank(), [], [], {})


def _typed_page(document: Document, index: int) -> Page:
    if index % PAGES_BETWEEN_SWEEPS == 0:
        pymupdf.TOOLS.store_shrink(100)  # MuPDF would keep every decoded picture.
        pymupdf.TOOLS.reset_mupdf_warnings()
    source = document.pages[index]
    to_view, view = document.view(index)
    content = read_content(Canvas.of(source.obj, {}), to_view, view, document.fonts, document.layers)
    if not content.glyphs:
        return Page(index, to_view, view, content, Surface.blank(), [], [], {})
    surface = _surface(document, index)
    _claim_drawn_glyphs(content.glyphs, surface)
    find_anchors(content.glyphs, source.obj, to_view)
    replaced = find_replaced(content)
    shown = [glyph for glyph in content.glyphs if glyph not in replaced]
    turn_vertical_glyphs(shown)
    claim_shading(content, surface)
    by_angle: dict[float, list[Glyph]] = defaultdict(list)
    for glyph in shown:
        by_angle[glyph.angle].append(glyph)
    lines: dict[float, list[Line]] = {}
    leaders: list[Glyph] = []
    for angle, glyphs in by_angle.items():
        found, dots = find_lines(glyphs, surface)
        lines[angle] = attach_markers(found, content.shapes, surface)
        leaders += dots
    for box in field_boxes(source.obj, to_view):
        surface.mark(0, box, ART)
    paragraphs = arrange(lines, index, view, surface, FontUse.of(content.glyphs))
    return Page(index, to_view, view, content, surface, paragraphs, leaders, replaced)


def _surface(document: Document, index: int) -> Surface:
    """Drawing is slow, and a short file is often rebuilt by the process that has just read it."""
    key = (*document.identity, index)
    if key not in _recent:
        _recent[key] = Surface.of(document.drawn[index])
        if len(_recent) > SURFACES_KEPT:
            del _recent[next(iter(_recent))]
    return deepcopy(_recent[key])


def _claim_drawn_glyphs(glyphs: list[Glyph], surface: Surface) -> None:
    """To MuPDF a Type 3 glyph that may set its own colour is artwork."""
    drawn = [
        glyph
        for glyph in glyphs
        if glyph.font.is_type3
        and not surface.share(glyph.angle, glyph.box, LETTERING)
        and surface.share(glyph.angle, glyph.box.grown(0, -0.2 * glyph.size), ART)
        and glyph.text != " "
    ]
    for glyph in drawn:
        surface.clear(glyph.angle, glyph.box.grown(1, 0.5), ART)
        surface.mark(glyph.angle, glyph.box, LETTERING)
