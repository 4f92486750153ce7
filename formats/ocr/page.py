"""From what OCR read to the page model that born-digital pages have."""

from collections import defaultdict
from dataclasses import replace
from itertools import combinations, groupby

from formats.ocr.artwork import find_edges, find_figures, find_rules
from formats.ocr.blocks import find_blocks, flush_edges, in_likely_order, weighted_median, with_even_sizes
from formats.ocr.glyphs import GlyphMaker, find_spans
from formats.ocr.looks import find_looks
from formats.ocr.mending import mend
from formats.ocr.reading.model import Pixels, Reading
from formats.ocr.reading.view import resampled, view_of
from formats.ocr.scan import Scan
from formats.ocr.sheets import Sheet
from formats.ocr.strokes import Strokes, find_strokes
from formats.pdf.content.marks import Content, Glyph, Shape
from formats.pdf.geometry import Box, Matrix, frame_to_view, invert, multiply, view_to_frame
from formats.pdf.layout.arranging import arrange
from formats.pdf.layout.formulas import FontUse
from formats.pdf.layout.markers import attach_markers
from formats.pdf.layout.model import Line, Page, Paragraph
from formats.pdf.layout.needs import Need
from formats.pdf.layout.order import by_columns
from formats.pdf.layout.rows import Rows
from formats.pdf.layout.surface import Surface, scale_for

PLAIN_TYPE = FontUse(frozenset(), False, False, frozenset())
LARGEST_PAPER, A4_HEIGHT, BODY_SIZE = 1010, 842, 10  # points


def scanned_page(typed: Page, sheet: Sheet, reading: Reading) -> Page:
    """`typed` is the page as its own operators give it."""
    pixels = view_of(sheet.pixels, reading)
    read = in_likely_order(mend(reading.lines, pixels))
    blocks = find_blocks(read)
    found = [find_strokes(pixels, line) for line in with_even_sizes(read, blocks)]
    height, width = sheet.pixels.shape[:2]
    to_typed = multiply(
        reading.view_to_picture, (typed.view.width / width, 0, 0, typed.view.height / height, 0, 0)
    )
    if sheet.need is Need.SCAN:
        scale = _points_per_pixel(reading, typed.view.width / width, found)
        to_view: Matrix = (scale, 0, 0, scale, 0, 0)
        view = Box(0, 0, reading.width * scale, reading.height * scale)
        page = replace(typed, to_view=multiply(multiply(typed.to_view, invert(to_typed)), to_view), view=view)
    else:
        page, to_view = typed, to_typed
    maker = GlyphMaker(to_view, 0 if sheet.need is Need.SCAN else reading.skew - reading.turn)
    lines = _make_lines(maker, found, blocks)
    shown = [glyph for paragraph in typed.paragraphs for glyph in paragraph.marks if isinstance(glyph, Glyph)]
    printed = (
        {}
        if sheet.need is Need.ARTWORK
        else _printed_by(shown, lines, found, multiply(invert(typed.to_view), page.to_view))
    )
    scan = Scan(
        sheet.need, reading, sheet.pixels, pixels, to_view, maker.words, shown + typed.leaders, printed
    )
    page = replace(page, scan=scan)
    return _lay_out(page, scan, lines, [*maker.glyphs])


def _points_per_pixel(reading: Reading, stated: float, found: list[Strokes]) -> float:
    """Pictures, and PDFs made of them, seldom know their size. Layout and Word need a likely one."""
    longest = max(reading.width, reading.height)
    if longest * stated <= LARGEST_PAPER or not found:
        return stated
    body = weighted_median((strokes.line.size, len(strokes.line.text)) for strokes in found)
    return min(stated, max(A4_HEIGHT / longest, 0.8 * BODY_SIZE / body))


def _make_lines(maker: GlyphMaker, found: list[Strokes], blocks: list[list[int]]) -> list[Line]:
    looks = find_looks(found, blocks)
    spans = [find_spans(*line) for line in zip(found, looks, strict=True)]
    for block in blocks:
        size = found[block[0]].line.size
        lefts = flush_edges({at: min(span.x0 for span in spans[at]) for at in block}, size)
        rights = flush_edges({at: max(span.x1 for span in spans[at]) for at in block}, size)
        for at in block:
            old = Box.around(spans[at])
            stretch = max(0.5, (rights[at] - lefts[at]) / old.width)
            spans[at] = [
                span.through((stretch, 0, 0, 1, lefts[at] - old.x0 * stretch, 0)) for span in spans[at]
            ]
    made = (maker.make(*line) for line in zip(found, looks, spans, strict=True))
    return [Line([*glyphs], [*blanks]) for glyphs, blanks in made]


def _lay_out(page: Page, scan: Scan, lines: list[Line], glyphs: list[Glyph]) -> Page:
    bare = scan.bare
    cells = scale_for(page.view)
    shapes: list[Shape] = []
    if scan.is_whole:
        edges = find_edges(bare, page.view, cells)
        shapes = find_rules(bare, 1 / scan.to_view[0])
        boxes = [line.box.through(frame_to_view(line.angle)) for line in lines]
        content = Content(page.content.canvas, glyphs, shapes, find_figures(edges, cells, shapes, boxes))
        page = replace(page, content=content, surface=Surface(edges, cells))
    else:
        surface = Surface(find_edges(_as_on_page(bare, scan.reading), page.view, cells), cells)
        if scan.need is Need.ARTWORK and page.paragraphs:
            for line in lines:
                page.surface.take(surface, line.angle, line.box.grown(0.4 * line.size, 0.4 * line.size))
            surface = page.surface
        own = page.content.glyphs if scan.need is Need.ARTWORK else []
        for glyph in glyphs:
            glyph.order += len(own)
        lines = [Line(line.glyphs, line.blanks) for line in lines]
        page = replace(page, content=replace(page.content, glyphs=own + glyphs), surface=surface)
    by_angle: dict[float, list[Line]] = defaultdict(list)
    for line in lines:
        by_angle[line.angle].append(line)
    marked = {angle: attach_markers(level, shapes, page.surface) for angle, level in by_angle.items()}
    paragraphs = arrange(marked, page.index, page.view, page.surface, PLAIN_TYPE)
    if scan.need is Need.ARTWORK and any(paragraph.has_words for paragraph in page.paragraphs):
        return replace(page, paragraphs=page.paragraphs + paragraphs)
    paragraphs = [
        one for _, level in groupby(paragraphs, lambda one: one.angle) for one in _in_order([*level])
    ]
    if scan.need is Need.ARTWORK:
        return replace(page, paragraphs=paragraphs + page.paragraphs)
    return replace(page, paragraphs=paragraphs, leaders=[], replaced={})


def _in_order(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """Forms and tables are read by rows, and prose by columns."""
    prose = [paragraph.box for paragraph in paragraphs if paragraph.is_prose]
    has_columns = any(
        one.shared_width(other) < 0 < one.shared_height(other) for one, other in combinations(prose, 2)
    )
    return by_columns(paragraphs) if has_columns else paragraphs


def _as_on_page(pixels: Pixels, reading: Reading) -> Pixels:
    size = (reading.height, reading.width) if reading.turn % 180 else (reading.width, reading.height)
    return (
        resampled(pixels, invert(reading.view_to_picture), *size) if reading.turn or reading.skew else pixels
    )


def _printed_by(
    glyphs: list[Glyph], lines: list[Line], found: list[Strokes], to_view: Matrix
) -> dict[Strokes, list[Glyph]]:
    """Each glyph goes to the nearest line that it lies on."""
    printed: dict[Strokes, list[Glyph]] = defaultdict(list)
    rows = Rows((line.box.middle, (line, strokes)) for line, strokes in zip(lines, found, strict=True))
    angles = {line.angle for line in lines}
    for glyph in glyphs:
        near = []
        for angle in angles:
            box = glyph.box.through(
                multiply(multiply(frame_to_view(glyph.angle), to_view), view_to_frame(angle))
            )
            for line, strokes in rows.between(box.middle - 0.7 * glyph.size, box.middle + 0.7 * glyph.size):
                if line.angle == angle and line.box.shared_width(box) > -0.6 * line.size:
                    near.append(
                        (abs(line.box.middle - box.middle) - min(0, line.box.shared_width(box)), strokes)
                    )
        if near:
            printed[min(near, key=lambda pair: pair[0])[1]].append(glyph)
    return dict(printed)
