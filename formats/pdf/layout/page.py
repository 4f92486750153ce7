"""Building one page's model. It depends on nothing but the page, so that any process gets the same one."""

from collections import defaultdict
from copy import deepcopy
from functools import partial

import pymupdf

from formats.pdf.content.interpreter import read_content
from formats.pdf.content.marks import Canvas, Glyph
from formats.pdf.document import Document
from formats.pdf.geometry import view_to_frame
from formats.pdf.layout.alignment import set_alignments
from formats.pdf.layout.anchors import field_boxes, find_anchors
from formats.pdf.layout.formulas import FontUse
from formats.pdf.layout.lines import find_lines
from formats.pdf.layout.markers import attach_markers
from formats.pdf.layout.model import Line, Page, Paragraph
from formats.pdf.layout.order import in_reading_order
from formats.pdf.layout.paragraphs import find_paragraphs
from formats.pdf.layout.patches import find_replaced
from formats.pdf.layout.shading import claim_shading
from formats.pdf.layout.surface import ART, LETTERING, TEXT, Surface
from formats.pdf.layout.vertical import turn_vertical_glyphs
from formats.pdf.layout.words import read_line

PAGES_BETWEEN_SWEEPS = 8
SURFACES_KEPT = 8

_recent: dict[tuple[int, ...], Surface] = {}


def read_page(document: Document, index: int) -> Page:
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
    read = partial(read_line, page=index, use=FontUse.of(content.glyphs))
    for line in (line for found in lines.values() for line in found):
        read(line)
        _mark_line(surface, line)
    paragraphs: list[Paragraph] = []
    for angle, found in sorted(lines.items(), key=lambda entry: -len(entry[1])):
        grouped = find_paragraphs(found, surface, read)
        set_alignments(grouped, view.through(view_to_frame(angle)), surface)
        paragraphs += in_reading_order(grouped)
    return Page(index, to_view, view, content, surface, paragraphs, leaders, replaced)


def _surface(document: Document, index: int) -> Surface:
    """Drawing is slow, and a short file is often rebuilt by the process that has just read it."""
    key = (*document.identity, index)
    if key not in _recent:
        _recent[key] = Surface.of(document.drawn[index])
        if len(_recent) > SURFACES_KEPT:
            del _recent[next(iter(_recent))]
    return deepcopy(_recent[key])


def _mark_line(surface: Surface, line: Line) -> None:
    if not line.is_watermark:
        surface.mark(line.angle, line.outer, TEXT)
    if line.kept:
        for glyph in line.glyphs:
            surface.mark(line.angle, glyph.ink, TEXT)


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
