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
from formats.ocr.stamps import without_stamps
from formats.ocr.strokes import Strokes, find_strokes
from formats.pdf.content.marks import Glyph, Shape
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
    mended = in_likely_order(mend(reading.lines, pixels))
    found = without_stamps([find_strokes(pixels, line) for line in mended], pixels)
    blocks = find_blocks(read := [strokes.line for strokes in found])
    found = [replace(one, line=line) for one, line in zip(found, with_even_sizes(read, blocks), strict=True)]
    page, to_view = _with_view(typed, sheet, reading, found)
    turn = 0 if sheet.need is Need.SCAN else reading.skew - reading.turn
    own = typed.content.glyphs if sheet.need is Need.ARTWORK else []
    maker = GlyphMaker(to_view, turn, first=len(own))
    lines = _make_lines(maker, found, blocks)
    shown = [glyph for paragraph in typed.paragraphs for glyph in paragraph.marks if isinstance(glyph, Glyph)]
    printed = _printed_by([] if own else shown, lines, found, multiply(invert(typed.to_view), page.to_view))
    scan = Scan(
        sheet.need, reading, sheet.pixels, pixels, to_view, maker.words, shown + typed.leaders, printed
    )
    page = replace(page, scan=scan, content=replace(page.content, glyphs=[*own, *maker.glyphs]))
    page, rules = (_with_scanned_art if scan.is_whole else _with_own_art)(page, scan, lines)
    paragraphs = _find_paragraphs(page, lines, [rule for rule in rules if not scan.is_stamped(rule)])
    if own:
        return replace(page, paragraphs=_among(paragraphs, typed.paragraphs))
    return replace(page, paragraphs=paragraphs, leaders=[], replaced={})


def _with_view(typed: Page, sheet: Sheet, reading: Reading, found: list[Strokes]) -> tuple[Page, Matrix]:
    """A scan's view is upright and straight. The matrix takes the reading's pixels to the page's view."""
    height, width = sheet.pixels.shape[:2]
    to_points = (typed.view.width / width, 0, 0, typed.view.height / height, 0, 0)
    to_typed = multiply(reading.view_to_picture, to_points)
    if sheet.need is not Need.SCAN:
        return typed, to_typed
    scale = _points_per_pixel(reading, to_points[0], found)
    to_view: Matrix = (scale, 0, 0, scale, 0, 0)
    from_page = multiply(multiply(typed.to_view, invert(to_typed)), to_view)
    return replace(
        typed, to_view=from_page, view=Box(0, 0, reading.width, reading.height).through(to_view)
    ), to_view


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


def _with_scanned_art(page: Page, scan: Scan, lines: list[Line]) -> tuple[Page, list[Shape]]:
    """With its surface, and the rules that may be underlines."""
    cells = scale_for(page.view)
    edges, rules = find_edges(scan.bare, page.view, cells), find_rules(scan.bare, 1 / scan.to_view[0])
    figures = find_figures(
        edges, cells, rules, [line.box.through(frame_to_view(line.angle)) for line in lines]
    )
    content = replace(page.content, shapes=rules, pictures=figures)
    return replace(page, content=content, surface=Surface(edges, cells)), rules


def _with_own_art(page: Page, scan: Scan, lines: list[Line]) -> tuple[Page, list[Shape]]:
    cells = scale_for(page.view)
    surface = Surface(find_edges(_as_on_page(scan.bare, scan.reading), page.view, cells), cells)
    if scan.need is Need.GARBLED:
        return replace(page, surface=surface), page.content.shapes
    if page.paragraphs:
        for line in lines:
            page.surface.take(surface, line.angle, line.box.grown(0.4 * line.size, 0.4 * line.size))
        surface = page.surface
    is_level = lines and not (scan.reading.turn or scan.reading.skew)
    return replace(page, surface=surface), find_rules(scan.bare, 1 / scan.to_view[0]) if is_level else []


def _find_paragraphs(page: Page, lines: list[Line], rules: list[Shape]) -> list[Paragraph]:
    by_angle: dict[float, list[Line]] = defaultdict(list)
    for line in lines:
        by_angle[line.angle].append(line)
    marked = {angle: attach_markers(level, rules, page.surface) for angle, level in by_angle.items()}
    paragraphs = arrange(marked, page.index, page.view, page.surface, PLAIN_TYPE)
    return [one for _, level in groupby(paragraphs, lambda one: one.angle) for one in _in_order([*level])]


def _among(seen: list[Paragraph], typed: list[Paragraph]) -> list[Paragraph]:
    """What OCR read comes after the last of the page's own paragraphs that lies above it all."""
    top = min((one.box.through(frame_to_view(one.angle)).y0 for one in seen), default=0)
    above = (at + 1 for at, one in enumerate(typed) if not one.angle and one.box.y0 < top)
    cut = max(above, default=0)
    return typed[:cut] + seen + typed[cut:]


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
