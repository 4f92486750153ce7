"""Colour behind a few words, as a highlighter or inline code leaves it. It is a style, not artwork."""

from formats.pdf.content.marks import Content, Glyph, Shape
from formats.pdf.geometry import Box
from formats.pdf.layout.rows import Rows
from formats.pdf.layout.surface import ART, Surface

TALLEST = 60  # points
# Distances are in ems.
HEIGHTS = (0.8, 1.9)
PADDING = 0.5
SNUG_BEFORE, SNUG_AFTER = 0.08, 0.35  # A highlight may take in the space after its last word.
WORD_SPACE = 0.5


def claim_shading(content: Content, surface: Surface) -> None:
    low = [shape for shape in content.shapes if 3 < shape.box.height < TALLEST]
    level = [glyph for glyph in content.glyphs if glyph.angle == 0 and glyph.text != " "] if low else []
    glyphs = Rows((glyph.box.middle, glyph) for glyph in level)
    shapes = Rows((shape.box.middle, shape) for shape in low)
    found = []
    for shape in (one for one in low if one.filled and one.paint.fill.pattern is None):
        box = shape.box
        row = glyphs.between(box.y0, box.y1)
        inside = [glyph for glyph in row if box.x0 < (glyph.x0 + glyph.x1) / 2 < box.x1]
        if inside and _is_shading(shape, inside, row, surface):
            near = shapes.between(box.middle - 1, box.middle + 1)
            frames = [one for one in near if one is not shape and _coincide(one.box, box)]
            found.append(((shape, *frames), inside))
    for shading, inside in found:
        surface.clear(0, shading[0].box.grown(1.5, 1.5), ART)
        for glyph in inside:
            glyph.shading = shading


def _is_shading(shape: Shape, inside: list[Glyph], row: list[Glyph], surface: Surface) -> bool:
    box, words, size = shape.box, Box.around(g.box for g in inside), max(g.size for g in inside)
    before, after = (words.x0 - box.x0) / size, (box.x1 - words.x1) / size
    if not (
        HEIGHTS[0] * size < box.height < HEIGHTS[1] * size
        and words.height < 1.4 * size
        and -0.15 < min(before, after) <= max(before, after) < PADDING
        and shape.order <= inside[0].order
    ):
        return False
    if box.width < 1.2 * box.height and inside[0].text.isalnum():
        return False  # a badge with an item's number
    edges = [Box(x - 1, box.y0, x + 1, box.y1) for x in (box.x0, box.x1)]
    if not any(surface.share(0, edge.grown(0, -0.2 * size), ART) for edge in edges):
        return False  # It is the colour of its background.
    longer = (edge.through((1, 0, 0, 1, 0, step * size)) for edge in edges for step in (-0.6, 0.6))
    if any(surface.has_rule(0, edge, upright=True) for edge in longer):
        return max(before, after) < SNUG_BEFORE  # Anything looser is a cell.
    in_sentence = any(
        -0.1 * size < max(box.x0 - glyph.x1, glyph.x0 - box.x1) < WORD_SPACE * size
        and abs(glyph.baseline - inside[0].baseline) < 0.15 * size
        for glyph in row
    )
    return in_sentence or (before < SNUG_BEFORE and after < SNUG_AFTER)


def _coincide(one: Box, other: Box) -> bool:
    return all(abs(a - b) < 1.5 for a, b in zip(one, other, strict=True))
