"""Stacks: paragraphs that follow one another down a column, and so may share their room and their size."""

from formats.pdf.geometry import Box
from formats.pdf.layout.model import Page, Paragraph
from formats.pdf.layout.rows import Rows
from formats.pdf.layout.surface import ART, TEXT, Surface

WIDEST_GAP = 3.0  # ems

Stack = list[Paragraph]


def find_stacks(page: Page, chosen: list[Paragraph]) -> list[Stack]:
    rows = Rows(
        (line.baseline, (paragraph, line.box)) for paragraph in page.paragraphs for line in paragraph.lines
    )
    prose = [paragraph for paragraph in page.paragraphs if paragraph.is_prose]
    by_last: dict[Paragraph, Stack] = {}
    for paragraph in sorted(chosen, key=lambda paragraph: paragraph.box.y0):
        box = paragraph.outer
        near = rows.between(box.y0 - WIDEST_GAP * paragraph.size, box.y0 + 0.2 * paragraph.size)
        over = [p for p, _ in near if p.angle == paragraph.angle and p.outer.shared_width(box) > 0]
        above = max(over, key=lambda other: other.box.y1, default=None)
        stack = []
        if (
            above in by_last
            and (paragraph.is_vertical or _lines_up(above, paragraph))
            and _is_clear(by_last[above], paragraph, page.surface)
            and (paragraph.is_vertical or not _is_pinned(paragraph, rows, prose, page.surface))
            and not intrusions(paragraph, page.surface)
        ):
            stack = by_last.pop(above)
        by_last[paragraph] = [*stack, paragraph]
    return list(by_last.values())


def intrusions(paragraph: Paragraph, surface: Surface) -> list[Box]:
    """Where the paragraph flows round something: bands of the page, each as wide as text may be in it."""
    box, size = paragraph.box, paragraph.size
    half = (paragraph.pitch or size) / 2
    edge = min(line.box.x0 for line in paragraph.lines[1:] or paragraph.lines)
    flush_left = paragraph.align in ("left", "justify") and not paragraph.right_to_left
    bands = []
    for line in paragraph.lines:
        core = line.box.grown(0, -0.15 * size)
        left, right = line.outer.x0 - box.x0, box.x1 - line.box.x1
        beside_initial = paragraph.initial and line.box.y0 < paragraph.initial.box.y1
        x0, x1 = -1e6, 1e6
        inset = line is not paragraph.lines[0] and line.box.x0 > edge + 2.5 * size and flush_left
        notch = core._replace(x0=box.x0, x1=line.outer.x0)
        if not beside_initial and (inset or (left > size and _is_blocked(surface, paragraph, notch))):
            x0 = line.box.x0
        if right > size and _is_blocked(surface, paragraph, core._replace(x0=line.box.x1, x1=box.x1)):
            x1 = line.box.x1 + max(0, surface.reach(line.angle, core, "right", right)[0] - size)
        bands.append(Box(x0, line.box.middle - half, x1, line.box.middle + half))
    return _evened(bands, paragraph)


def _is_blocked(surface: Surface, paragraph: Paragraph, zone: Box) -> bool:
    own = max(surface.share(line.angle, line.box, ART) for line in paragraph.lines[:3])
    return surface.share(paragraph.angle, zone.grown(-1, 0), TEXT if own > 0.15 else ART | TEXT) > 0


def _evened(bands: list[Box], paragraph: Paragraph) -> list[Box]:
    """Text must not reach into the white of a chart between its strokes."""
    evened = []
    for index, (band, line) in enumerate(zip(bands, paragraph.lines, strict=True)):
        near = slice(max(0, index - 3), index + 4)
        ends = [
            other.box.x1 for b, other in zip(bands[near], paragraph.lines[near], strict=True) if b.x1 < 1e6
        ]
        starts = [b.x0 for b in bands[near] if abs(b.x0 - line.box.x0) < paragraph.size]
        reach = max(other.box.x1 for other in paragraph.lines[max(0, index - 1) : index + 1])
        if ends and (reach if line is paragraph.lines[-1] else line.box.x1) < max(ends) + 2 * paragraph.size:
            band = band._replace(x1=min(band.x1, max(*ends, line.box.x1)))
        if starts:
            band = band._replace(x0=line.box.x0)
        if band.x0 > -1e6 or band.x1 < 1e6:
            evened.append(band)
    return evened


def _lines_up(above: Paragraph, paragraph: Paragraph) -> bool:
    one, other, size = above.outer, paragraph.outer, paragraph.size
    if other.y0 < one.y1 - 0.3 * size:
        return False
    if above.align in ("centre", "right") or paragraph.align in ("centre", "right"):
        return min(abs(one.centre - other.centre), abs(one.x1 - other.x1)) < 0.5 * size
    return abs(one.x0 - other.x0) < 5 * size


def _is_clear(stack: Stack, paragraph: Paragraph, surface: Surface) -> bool:
    """Whether nothing else lies in the rectangle that they would share."""
    upper, lower = Box.around(member.outer for member in stack), paragraph.outer
    whole = Box.around([upper, lower])
    zones = [Box(whole.x0, upper.y1, whole.x1, lower.y0).grown(0, -0.5)]
    for part in (upper, lower):
        zones += [
            part._replace(x0=whole.x0, x1=part.x0).grown(-1, -1),
            part._replace(x0=part.x1, x1=whole.x1).grown(-1, -1),
        ]
    last = stack[-1].lines[-1]
    seam = Box(
        max(upper.x0, lower.x0), last.baseline, min(upper.x1, lower.x1), lower.y0 + 0.2 * paragraph.size
    )
    return not (
        any(surface.share(paragraph.angle, zone, ART | TEXT) for zone in zones)
        or surface.has_rule(paragraph.angle, seam, upright=False)
    )


def _is_pinned(
    paragraph: Paragraph, rows: Rows[tuple[Paragraph, Box]], prose: list[Paragraph], surface: Surface
) -> bool:
    """Whether it must stay level with something beside it: the rest of its row, a tick box, an icon."""
    box, size, first = paragraph.outer, paragraph.size, paragraph.lines[0]
    beside = Box(box.x0 - 2.5 * size, first.box.y0, box.x0 - 1, first.box.y1)
    if surface.share(paragraph.angle, beside, ART) and not surface.has_rule(
        paragraph.angle, beside.grown(0, size), upright=True
    ):
        return True
    columns = [p.box for p in prose if p.angle == paragraph.angle and p.box.shared_height(box) > -12 * size]
    own = [column for column in columns if column.shared_width(box) > 0.5 * box.width]
    for line in {first, paragraph.lines[-1]}:
        for other, other_box in rows.between(line.baseline - 0.3 * size, line.baseline + 0.3 * size):
            if other is paragraph or other.angle != paragraph.angle:
                continue
            in_next_column = any(
                column.shared_width(box) < 0 and column.x0 - size <= other_box.centre <= column.x1
                for column in columns
            )
            figure = not other.has_words and not other.lines[0].kept
            if (figure or not (own and in_next_column)) and other_box == other.lines[0].box:
                return True
    return False
