"""Vertical Chinese and Japanese that was set a character at a time, in a horizontal font."""

from itertools import pairwise

from formats.pdf.content.marks import Glyph
from formats.pdf.geometry import Box, frame_to_view
from formats.pdf.layout.model import UNSPACED

DOWNWARDS = 90.0
EM_BOX_TOP = 0.88


def turn_vertical_glyphs(glyphs: list[Glyph]) -> None:
    """Move them to the frame in which their columns are lines."""
    wide = [glyph for glyph in glyphs if glyph.text >= "\u2e80" and UNSPACED.match(glyph.text)]
    boxes = {glyph: glyph.box.through(frame_to_view(glyph.angle)) for glyph in wide}
    columns: list[list[Glyph]] = [wide[:1]]
    in_rows: set[Glyph] = set()
    for before, glyph in pairwise(wide):
        if not _is_next(boxes[before], boxes[glyph], glyph.size, downwards=True):
            columns.append([])
        if _is_next(boxes[before], boxes[glyph], glyph.size, downwards=False):
            in_rows |= {before, glyph}
        columns[-1].append(glyph)
    vertical = [glyph for column in columns if len(column) > 2 for glyph in column]
    if 2 * len(vertical) > len(wide):  # Then two characters above each other are a column too.
        pairs = (
            pair
            for pair in pairwise(wide)
            if abs(boxes[pair[0]].centre - boxes[pair[1]].centre) < 0.6 * pair[0].size
        )
        vertical += [glyph for pair in pairs for glyph in pair]
    for glyph in glyphs:
        glyph.vertical = glyph.font.vertical
    for glyph in vertical:
        if glyph.angle == 0 and glyph not in in_rows:
            top, centre = glyph.baseline - EM_BOX_TOP * glyph.size, glyph.box.centre
            glyph.angle, glyph.x0, glyph.x1 = DOWNWARDS, top, top + glyph.size
            glyph.baseline, glyph.vertical = 0.3 * glyph.size - centre, True


def _is_next(before: Box, box: Box, size: float, downwards: bool) -> bool:
    across, down = box.centre - before.centre, box.middle - before.middle
    aside, along = (across, down) if downwards else (down, across)
    return abs(aside) < 0.2 * size and 0.4 * size < along < 1.25 * size
