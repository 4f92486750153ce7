"""Text that was painted over and replaced. The ink in its place is the new text's, so it looks visible."""

import numpy as np

from formats.pdf.content.marks import Content, Glyph
from formats.pdf.geometry import frame_to_view

SMALLEST_PATCH = 4  # points


def find_replaced(content: Content) -> dict[Glyph, Glyph]:
    """Each such glyph, with one of those that are printed over its line."""
    glyphs = content.glyphs
    patches = [(s.box, s.order) for s in content.shapes if s.filled and s.paint.opacity == 1]
    patches += [(picture.box, picture.order) for picture in content.pictures if picture.opaque]
    patches = [
        (box, order)
        for box, order in patches
        if 0 < order < len(glyphs) and min(box.width, box.height) > SMALLEST_PATCH
    ]
    if not patches:
        return {}
    x, y, size = np.array([_middle_and_size(glyph) for glyph in glyphs]).T
    inked = np.array([glyph.text != " " for glyph in glyphs])
    replaced: dict[Glyph, Glyph] = {}
    for box, order in patches:
        inside = np.flatnonzero((box.x0 < x) & (x < box.x1) & (box.y0 < y) & (y < box.y1))
        under, over = inside[inside < order], inside[(inside >= order) & inked[inside]]
        for row in np.unique(y[under].round()) if over.size else ():
            line = under[y[under].round() == row]
            level = over[abs(y[over] - row) < 0.7 * size[line[0]]]
            on_top = level[(abs(x[level, None] - x[line]) < 0.3 * size[line] * inked[line]).any(axis=1)]
            if on_top.size:
                replaced.update((glyphs[at], glyphs[on_top[0]]) for at in line)
    return replaced


def _middle_and_size(glyph: Glyph) -> tuple[float, float, float]:
    (cos, sin, *_), box = frame_to_view(glyph.angle), glyph.box
    return box.centre * cos - box.middle * sin, box.centre * sin + box.middle * cos, glyph.size
