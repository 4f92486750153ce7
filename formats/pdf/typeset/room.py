"""How far a stack may spread before it meets a rule, a picture, a neighbour or the margin."""

from dataclasses import dataclass

from formats.pdf.geometry import Box, view_to_frame
from formats.pdf.layout.model import Page
from formats.pdf.layout.surface import ART, TEXT, Side
from formats.pdf.typeset.stacks import Stack

WIDEST_MARGIN = 0.09  # of the page


@dataclass(frozen=True)
class Room:
    source: Box  # what the stack covered
    left: float  # how much further it may go, in points
    right: float
    up: float
    down: float
    bands: list[Box]  # see `intrusions`
    centred: bool  # between a rule above and a rule below


def margins_of(page: Page, angle: float) -> Box:
    """The part of the page that is for text, in the frame of this angle."""
    view = page.view
    used = Box.around(p.outer.through(view_to_frame(-p.angle)) for p in page.paragraphs if p.has_words)
    across = min(used.x0, view.x1 - used.x1, WIDEST_MARGIN * 2 * view.width)
    down = min(used.y0, view.y1 - used.y1, WIDEST_MARGIN * view.height)
    return view.grown(-max(0, across), -max(0, down)).through(view_to_frame(angle))


def find_rooms(stack: Stack, bands: list[Box], page: Page, margins: Box) -> list[Room]:
    """The choices, narrowest first: a wider room may be less deep."""
    box = Box.around(paragraph.outer for paragraph in stack)
    size = min(paragraph.size for paragraph in stack)

    aligns = {paragraph.align for paragraph in stack}
    column = _column(stack, box, page, margins)
    core = box.grown(0, -0.12 * size)
    left = right = 0.0
    if not bands:
        if aligns <= {"centre", "right"}:
            left = _free(page, stack, core, "left", box.x0 - column.x0, share="centre" in aligns)
        if aligns != {"right"}:
            right = _free(page, stack, core, "right", column.x1 - box.x1, share=aligns == {"centre"})
        if aligns == {"centre"}:
            left = right = min(left, right)
    prose = any(paragraph.is_prose for paragraph in stack)
    rooms = []
    for part in (0, 0.4, 1) if left + right > 0.1 else (0,):
        wide = Box(box.x0 - part * left, box.y0, box.x1 + part * right, box.y1).grown(-0.5, 0)
        down = _free(page, stack, wide, "down", margins.y1 - box.y1)
        up = (
            0.0 if prose else _free(page, stack, wide, "up", min(box.y0 - margins.y0, 2.5 * size), share=True)
        )
        rooms.append(
            Room(box, part * left, part * right, up, down, bands, not prose and _is_centred(page, stack, box))
        )
    return rooms


def _column(stack: Stack, box: Box, page: Page, margins: Box) -> Box:
    """Text stays within the column of prose that it belongs to."""
    if any(paragraph.is_prose and paragraph.align == "justify" for paragraph in stack):
        return box
    size, angle = stack[0].size, stack[0].angle
    over = [
        other.outer
        for other in page.paragraphs
        if other.is_prose and other.angle == angle and other.outer.shared_width(box) > 0.8 * box.width
    ]
    if any(paragraph.is_prose for paragraph in stack):
        alike = [other for other in over if other.width < box.width + 4 * size]
        return Box.around([box, *alike])
    nearest = max(over, key=box.shared_height, default=None)
    if (
        nearest
        and nearest.shared_height(box) > -5 * size
        and any(
            other.is_prose and other.box.shared_width(nearest) < 0 < other.box.shared_height(nearest)
            for other in page.paragraphs
        )
    ):
        return Box.around([box, nearest])
    return margins


def _free(page: Page, stack: Stack, box: Box, side: Side, limit: float, share: bool = False) -> float:
    """With `share`, half of a gap is left for the text on its other side."""
    if limit <= 0:
        return 0.0
    size = min(paragraph.size for paragraph in stack)
    distance, kind = page.surface.reach(stack[0].angle, box, side, limit + size)
    sideways = side in ("left", "right")
    if kind == TEXT:
        clearance = 0.6 * size if sideways else min(max(0.12 * size, 0.45 * distance), size)
        distance = (distance - clearance) / (2 if share else 1)
    elif kind == ART:
        distance -= (
            min(max(0.5, 0.25 * distance), 0.6 * size)
            if sideways
            else min(max(0.15, 0.3 * distance / size), 0.5) * min(distance, 2 * size)
        )
    return max(0.0, min(distance, limit))


def _is_centred(page: Page, stack: Stack, box: Box) -> bool:
    size, angle = stack[0].size, stack[0].angle
    (up, above), (down, below) = (page.surface.reach(angle, box, side, 6 * size) for side in ("up", "down"))
    return above == below == ART and abs(up - down) < 0.5 * size
