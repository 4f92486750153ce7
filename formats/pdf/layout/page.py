"""Building one page's model. It depends on nothing but the page, so that any process gets the same one."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

import pikepdf
import pymupdf
from pymupdf import mupdf

from formats.pdf.content.interpreter import read_content
from formats.pdf.content.layers import Layers
from formats.pdf.content.marks import Glyph
from formats.pdf.document import Document
from formats.pdf.geometry import Box, Matrix, view_to_frame
from formats.pdf.layout.alignment import set_alignments
from formats.pdf.layout.formulas import FontUse
from formats.pdf.layout.lines import find_lines
from formats.pdf.layout.markers import attach_markers
from formats.pdf.layout.model import Line, Page, Paragraph
from formats.pdf.layout.order import in_reading_order
from formats.pdf.layout.paragraphs import find_paragraphs
from formats.pdf.layout.rows import Rows
from formats.pdf.layout.surface import ART, LETTERING, TEXT, Surface
from formats.pdf.layout.vertical import turn_vertical_glyphs
from formats.pdf.layout.words import read_line

PAGES_BETWEEN_SWEEPS = 8


def read_page(document: Document, index: int) -> Page:
    if index % PAGES_BETWEEN_SWEEPS == 0:
        pymupdf.TOOLS.store_shrink(100)  # MuPDF would keep every decoded picture.
        pymupdf.TOOLS.reset_mupdf_warnings()
    source, drawn = document.pages[index], document.drawn[index]
    to_view, view = _to_view(drawn), Box(*drawn.rect)
    content = read_content(source, to_view, view, document.fonts, Layers(document.objects))
    if not content.glyphs:
        return Page(index, to_view, view, content, Surface.blank(), [], [])
    surface = Surface.of(drawn)
    _claim_drawn_glyphs(content.glyphs, surface)
    _find_links(content.glyphs, source, to_view)
    turn_vertical_glyphs(content.glyphs)
    by_angle: dict[float, list[Glyph]] = defaultdict(list)
    for glyph in content.glyphs:
        by_angle[glyph.angle].append(glyph)
    lines: dict[float, list[Line]] = {}
    leaders: list[Glyph] = []
    for angle, glyphs in by_angle.items():
        found, dots = find_lines(glyphs, surface)
        lines[angle] = attach_markers(found, content.shapes, surface)
        leaders += dots
    for _, box in _annotations(source, "/Widget", to_view):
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
    return Page(index, to_view, view, content, surface, paragraphs, leaders)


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


def _to_view(page: pymupdf.Page) -> Matrix:
    """PyMuPDF's own `transformation_matrix` leaves out the crop box's corner on a rotated page."""
    matrix = mupdf.FzMatrix()
    mupdf.pdf_page_transform(page._pdf_page(), mupdf.FzRect(mupdf.FzRect.Fixed_UNIT), matrix)
    return (matrix.a, matrix.b, matrix.c, matrix.d, matrix.e, matrix.f)


def _annotations(page: pikepdf.Page, kind: str, to_view: Matrix) -> Iterator[tuple[int, Box]]:
    listed = page.obj.get("/Annots")
    for index, annotation in enumerate(listed.as_list() if isinstance(listed, pikepdf.Array) else []):
        if isinstance(annotation, pikepdf.Dictionary) and annotation.get("/Subtype") == kind:
            corners = annotation.get("/Rect")
            if isinstance(corners, pikepdf.Array) and len(corners) == 4:
                yield index, Box(*map(float, corners.as_list())).through(to_view)


def _find_links(glyphs: list[Glyph], page: pikepdf.Page, to_view: Matrix) -> None:
    if not (links := list(_annotations(page, "/Link", to_view))):
        return
    middles = [(glyph.box.through(view_to_frame(-glyph.angle)), glyph) for glyph in glyphs]
    rows = Rows((box.middle, (box.centre, glyph)) for box, glyph in middles)
    for index, box in links:
        for x, glyph in rows.between(max(box.y0, 0), min(box.y1, 2e4)):
            # A link over a whole panel stays where it is.
            if box.x0 <= x <= box.x1 and min(box.height, box.width) < 2.5 * glyph.size:
                glyph.link = index
