"""Which glyphs lie under a link or a highlight, and where the form fields are."""

import pikepdf

from formats.pdf.content.marks import Glyph
from formats.pdf.geometry import Box, Matrix, frame_to_view
from formats.pdf.layout.rows import Rows
from formats.pdf.objects import annotations, box_of, numbers

ON_WORDS = {"/Link", "/Highlight", "/Underline", "/StrikeOut", "/Squiggly"}
LOWEST = 2e4  # points: no page is taller


def find_anchors(glyphs: list[Glyph], page: pikepdf.Object, to_view: Matrix) -> None:
    areas = [
        (index, box.through(to_view), annotation.Subtype == "/Link")
        for index, annotation in annotations(page)
        if str(annotation.get("/Subtype")) in ON_WORDS
        for box in _areas(annotation)
    ]
    middles = [(glyph.box.through(frame_to_view(glyph.angle)), glyph) for glyph in glyphs] if areas else []
    rows = Rows((box.middle, (box.centre, glyph)) for box, glyph in middles)
    for index, box, is_link in areas:
        for x, glyph in rows.between(max(box.y0, 0), min(box.y1, LOWEST)):
            panel = is_link and min(box.height, box.width) > 2.5 * glyph.size  # It stays where it is.
            if box.x0 <= x <= box.x1 and not panel and index not in glyph.annotations:
                glyph.annotations += (index,)


def field_boxes(page: pikepdf.Object, to_view: Matrix) -> list[Box]:
    boxes = (box_of(one.get("/Rect")) for _, one in annotations(page) if one.get("/Subtype") == "/Widget")
    return [box.through(to_view) for box in boxes if box]


def _areas(annotation: pikepdf.Dictionary) -> list[Box]:
    values = numbers(annotation.get("/QuadPoints"))
    quads = (values[start : start + 8] for start in range(0, len(values) - 7, 8))
    found = [Box(min(q[::2]), min(q[1::2]), max(q[::2]), max(q[1::2])) for q in quads]
    bounds = box_of(annotation.get("/Rect"))
    return [box for box in found if not bounds or box.meets(bounds)] or ([bounds] if bounds else [])
