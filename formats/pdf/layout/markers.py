"""What belongs to a line without being its words: bullets, item numbers, underlines and fraction bars."""

from itertools import pairwise

import regex

from formats.pdf.content.fonts import UNKNOWN
from formats.pdf.content.marks import Glyph, Shape
from formats.pdf.geometry import Box, view_to_frame
from formats.pdf.layout.model import Inline, Line
from formats.pdf.layout.rows import Rows
from formats.pdf.layout.surface import ART, Surface

BULLET = regex.compile(r"[•◦▪▫■□●○◆◇►▶▸‣⁃➢➤✓✔❖★☐☑☒·∙\ufffd]")
NUMBER = regex.compile(
    r"\(?(\d{1,3}|[a-zA-Z]|[ivx]{1,5}|[IVX]{1,5})[.)]|\[\d{1,3}\]|[A-Z\d]\d?(\.\d{1,2})+\.?|[-–—*>]"
)
BARE_NUMBER = regex.compile(r"\d{1,2}[a-z]?|[a-zA-Z]")


def attach_markers(lines: list[Line], shapes: list[Shape], surface: Surface) -> list[Line]:
    """Return the lines that are left when those which are only a marker have joined their items."""
    rows = Rows((line.baseline, line) for line in lines)
    absorbed: set[Line] = set()
    for line in sorted(lines, key=lambda line: line.box.x0):
        if line.right_to_left:
            continue
        alone = len(line.glyphs) <= 9 and _is_marker(line, len(line.glyphs), apart=True)
        if alone and (item := _item_after(line, rows, surface)):
            item.marker = Inline(line.glyphs, line.angle, item.baseline)
            absorbed.add(line)
        elif not line.marker:
            _split_marker(line)
    lines = [line for line in lines if line not in absorbed]
    _attach_shapes(lines, shapes, surface)
    return lines


def restore_marker(line: Line) -> None:
    """What looked like an item's number turned out to be in the middle of a sentence."""
    if line.marker:
        line.glyphs += line.marker.glyphs
        line.shapes += line.marker.shapes
        line.marker = None
        line.measure()


def is_certain(line: Line) -> bool:
    """Whether the marker is a bullet, or stands off further than a word does."""
    if not line.marker:
        return False
    if not line.marker.glyphs or BULLET.fullmatch(line.marker.glyphs[0].text):
        return True
    return line.box.x0 - line.marker.box.x1 > 1.5 * _usual_space(line.glyphs, line.size)


def _usual_space(glyphs: list[Glyph], size: float) -> float:
    gaps = sorted(b.x0 - a.x1 for a, b in pairwise(glyphs) if b.x0 - a.x1 > 0.12 * size)
    return gaps[len(gaps) // 2] if gaps else 0.25 * size


def _is_marker(line: Line, count: int, apart: bool) -> bool:
    text = "".join(glyph.text for glyph in line.glyphs[:count])
    return not line.marker and bool(
        BULLET.fullmatch(text) or NUMBER.fullmatch(text) or (apart and BARE_NUMBER.fullmatch(text))
    )


def _item_after(marker: Line, rows: Rows[Line], surface: Surface) -> Line | None:
    level = rows.between(marker.baseline - 0.3 * marker.size, marker.baseline + 0.7 * marker.size)
    item = min((line for line in level if line.box.x0 > marker.box.x1), key=lambda i: i.box.x0, default=None)
    if not item or marker.size > 1.5 * item.size:
        return None
    gap = (item.box.x0 - marker.box.x1) / item.size
    if gap > 2.6 and not (gap < 6 and _wraps_under(marker, item, rows)):
        return None
    # An equation's number may lie just as near to a line of the next column.
    in_turn = min(abs(item.first - marker.last), abs(marker.first - item.last)) < 12
    if sum(map(str.isalpha, item.characters)) < 2 or not (in_turn or BULLET.fullmatch(marker.characters)):
        return None
    if _ends_column(marker, rows):
        return None
    between = Box(marker.box.x1 + 0.5, item.box.y0 + 0.2 * item.size, item.box.x0 - 0.5, item.baseline)
    return None if surface.share(item.angle, between, ART) else item


def _ends_column(marker: Line, rows: Rows[Line]) -> bool:
    """A scan is read across its columns, so only its place tells an equation's number."""
    size, end = marker.size, marker.box.x1
    near = rows.between(marker.baseline - 15 * size, marker.baseline + 15 * size)
    flush = (line for line in near if abs(line.box.x1 - end) < 0.4 * size and line.box.width > 15 * size)
    return marker.characters[0] == "(" and len(list(flush)) > 1


def _wraps_under(marker: Line, item: Line, rows: Rows[Line]) -> bool:
    """A numbered paragraph has a wide tab in its first line, and its next goes back to the margin."""
    size = item.size
    return item.box.width > 20 * size and any(
        abs(line.box.x0 - marker.box.x0) < 0.2 * size
        and line.box.x1 > item.box.x0
        and 0 < line.first - item.last < 4
        for line in rows.between(item.baseline + 0.7 * size, item.baseline + 1.6 * size)
    )


def _split_marker(line: Line) -> None:
    glyphs = line.glyphs
    gaps = [b.x0 - a.x1 for a, b in pairwise(glyphs[:10])]
    count = next((index + 1 for index, gap in enumerate(gaps) if gap > 0.15 * line.size), 0)
    # An unknown glyph in the words' own font is more likely a ligature.
    if (
        len(glyphs) > 1
        and BULLET.fullmatch(glyphs[0].text)
        and (glyphs[0].text != UNKNOWN or (glyphs[1].text.isalpha() and glyphs[1].font is not glyphs[0].font))
    ):
        count = 1
    if not count or not _is_marker(
        line,
        count,
        apart=gaps[count - 1] > max(0.7 * line.size, 1.5 * _usual_space(glyphs[count:], line.size)),
    ):
        return
    spaced_like_a_word = gaps[count - 1] < 1.5 * _usual_space(glyphs[count:], line.size)
    if spaced_like_a_word and glyphs[count - 1].text.isdigit() and glyphs[count].text.islower():
        return  # "3.2 percent"
    # An initial, as in "J. Smith", is set off by no more than a space.
    if not glyphs[0].text.isupper() or count > 2 or gaps[count - 1] > 0.45 * line.size:
        line.glyphs = glyphs[count:]
        line.measure()
        line.marker = Inline(glyphs[:count], line.angle, line.baseline)


def _attach_shapes(lines: list[Line], shapes: list[Shape], surface: Surface) -> None:
    if not lines or lines[0].angle % 90:
        return
    angle = lines[0].angle
    boxes = {shape: shape.box.through(view_to_frame(angle)) for shape in shapes}
    rows = Rows((box.middle, shape) for shape, box in boxes.items())
    taken: set[Shape] = set()
    for line in lines:
        for shape in rows.between(line.baseline - 0.95 * line.size, line.baseline + 0.5 * line.size):
            box = boxes[shape]
            if shape in taken:
                continue
            if _is_underline(box, line, surface):
                line.shapes.append(shape)
                for glyph in _spanned(box, line):
                    glyph.underlined = True
            elif _is_bar(box, line):
                line.shapes.append(shape)
            elif shape.instructions and _is_strike(box, line):  # On a scan it may be a stamp's edge.
                line.shapes.append(shape)
                for glyph in _spanned(box, line):
                    glyph.struck = True
            elif not line.marker and _is_bullet(box, line, surface):
                line.marker = Inline([], angle, line.baseline, [shape])
            else:
                continue
            taken.add(shape)
    for shape in taken:
        surface.clear(angle, boxes[shape].grown(1, 1), ART)


def _is_hairline_within(box: Box, line: Line) -> bool:
    size = line.size
    inside = box.x0 > line.outer.x0 - 0.2 * size - 0.5 and box.x1 < line.box.x1 + 0.35 * size + 0.5
    return inside and box.height < max(0.13 * size, 1.01) and box.width > max(0.2 * size, 2 * box.height)


def _is_underline(box: Box, line: Line, surface: Surface) -> bool:
    if box.middle < line.baseline or not _is_hairline_within(box, line):
        return False
    exact = abs(box.x0 - line.box.x0) + abs(box.x1 - line.box.x1) < 0.1 * line.size
    if not _is_on_words(box, line) or (box.middle > line.baseline + 0.3 * line.size and not exact):
        return False
    # A cell's border meets another rule at its ends.
    heights = (line.box.y0, line.baseline), (box.y1, box.y1 + 0.7 * line.size)
    ends = (Box(x - 1, top, x + 1, bottom) for x in (box.x0, box.x1) for top, bottom in heights)
    return not any(surface.has_rule(line.angle, end, upright=True) for end in ends)


def _is_strike(box: Box, line: Line) -> bool:
    through = 0.15 * line.size < line.baseline - box.middle < 0.45 * line.size
    return through and _is_hairline_within(box, line) and _is_on_words(box, line)


def _is_on_words(box: Box, line: Line) -> bool:
    return sum(glyph.x1 - glyph.x0 for glyph in _spanned(box, line)) > 0.6 * box.width


def _spanned(box: Box, line: Line) -> list[Glyph]:
    return [glyph for glyph in line.glyphs if box.x0 < (glyph.x0 + glyph.x1) / 2 < box.x1]


def _is_bar(box: Box, line: Line) -> bool:
    return (
        box.middle < line.baseline
        and box.width < 8 * line.size
        and _is_hairline_within(box, line)
        and any(glyph.font.traits.maths or glyph.size < 0.85 * line.size for glyph in _spanned(box, line))
    )


def _is_bullet(box: Box, line: Line, surface: Surface) -> bool:
    size = line.size
    small = 0.15 * size < box.width < 0.55 * size and abs(box.width - box.height) < 0.1 * size
    if not (
        small and 0 < line.box.x0 - box.x1 < 2 * size and abs(box.middle - line.box.middle) < 0.25 * size
    ):
        return False
    # A dot on a line is a chart's key.
    return not surface.share(line.angle, Box(box.x1 + 1.5, box.y0, line.box.x0, box.y1), ART)
