"""How far a stack may spread before it meets a rule, a picture, a neighbour or the margin."""

from dataclasses import dataclass

from formats.pdf.geometry import Box, view_to_frame
from formats.pdf.layout.model import PROSE_WIDTH, Page, Paragraph
from formats.pdf.layout.surface import ART, TEXT, Side
from formats.pdf.typeset.stacks import Stack

WIDEST_MARGIN = 0.09  # of the page
BUSY = 0.02  # of the pixels are edges
BUSY_SCAN = 0.15  # Erasing leaves a few.
LINES_PER_STRAY = 20  # One line in so many may stick out into the margin without moving it.


@dataclass(frozen=True)
class Room:
    source: Box  # what the stack covered
    left: float  # how much further it may go, in points
    right: float
    up: float
    down: float
    bands: list[Box]  # see `intrusions`
    centred: bool  # between a rule above and a rule below
    mirrored: bool = False  # Its text is read the other way, and starts from the other side.


def margins_of(page: Page, angle: float) -> Box:
    """The part of the page that is for text, in the frame of this angle."""
    view = page.view
    lines = [line for paragraph in page.paragraphs if paragraph.has_words for line in paragraph.lines]
    boxes = sorted(
        (line.outer.through(view_to_frame(-line.angle)) for line in lines), key=lambda box: -box.x1
    )
    used, end = Box.around(boxes), boxes[len(boxes) // LINES_PER_STRAY].x1
    across = min(used.x0, view.x1 - end, WIDEST_MARGIN * 2 * view.width)
    down = min(used.y0, view.y1 - used.y1, WIDEST_MARGIN * view.height)
    return view.grown(-max(0, across), -max(0, down)).through(view_to_frame(angle))


def find_rooms(stack: Stack, bands: list[Box], page: Page, margins: Box, reverses: bool) -> list[Room]:
    """The choices, narrowest first: a wider room may be less deep.

    `reverses` says that the translation is read the other way.
    """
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
    centred = not prose and _is_centred(page, stack, box)
    mirrored = reverses and _is_column(page, stack, box, box.x1 + right)
    rooms = []
    for part in (0, 0.4, 1) if left + right > 0.1 else (0,):
        wide = Box(box.x0 - part * left, box.y0, box.x1 + part * right, box.y1).grown(-0.5, 0)
        down = _free(page, stack, wide, "down", margins.y1 - box.y1)
        up = (
            0.0 if prose else _free(page, stack, wide, "up", min(box.y0 - margins.y0, 2.5 * size), share=True)
        )
        rooms.append(Room(box, part * left, part * right, up, down, bands, centred, mirrored))
    return rooms


def _column(stack: Stack, box: Box, page: Page, margins: Box) -> Box:
    """Text stays within the column of prose that it belongs to."""
    if any(paragraph.is_prose and paragraph.align == "justify" for paragraph in stack):
        return box
    size, angle = stack[0].size, stack[0].angle
    prose = [
        other
        for other in page.paragraphs
        if other.is_prose and other.angle == angle and other.outer.shared_width(box) > 0.8 * box.width
    ]
    over = [other.outer for other in prose]
    if any(paragraph.is_prose for paragraph in stack):
        alike = [other for other in over if other.width < box.width + 4 * size]
        return Box.around([box, *alike])
    for other in prose:
        body_text = abs(other.size - size) < 0.03 * size and other.outer.shared_height(box) > -5 * size
        if other.align == "justify" and body_text:
            return Box.around([box, other.outer])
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
    if kind == ART and sideways:
        distance = max(distance, _free_on_photograph(page, stack[0].angle, box, side, size))
    return max(0.0, min(distance, limit))


def _free_on_photograph(page: Page, angle: float, box: Box, side: Side, size: float) -> float:
    """Text that already lies across the edges in a picture may spread a little over more of them."""
    pictures = (picture.box.through(view_to_frame(angle)) for picture in page.content.pictures)
    behind = next((one for one in pictures if Box.around([one, box]) == one), None)
    if not behind or page.surface.share(angle, box, ART) < (BUSY_SCAN if page.scan else BUSY):
        return 0.0
    limit = min(0.35 * box.width, (box.x0 - behind.x0 if side == "left" else behind.x1 - box.x1) - size)
    distance = page.surface.reach(angle, box, side, limit + size, TEXT)[0] - size
    start = box.x0 - distance if side == "left" else box.x1
    ruled = page.surface.has_rule(
        angle, Box(start, box.y0, start + distance, box.y1).grown(0, size), upright=True
    )
    return 0.0 if ruled else distance


def _is_centred(page: Page, stack: Stack, box: Box) -> bool:
    size, angle = stack[0].size, stack[0].angle
    (up, above), (down, below) = (page.surface.reach(angle, box, side, 6 * size) for side in ("up", "down"))
    # Lines that fill their cell are as far from its top as from its foot, however they were aligned.
    fills = sum(len(paragraph.lines) for paragraph in stack) > 1 and up < 0.5 * size
    return above == below == ART and abs(up - down) < 0.5 * size and not fills


def _is_column(page: Page, stack: Stack, box: Box, end: float) -> bool:
    """A lone line has a column if it heads prose or lies in a cell. Else it is a label, and stays put."""
    first = stack[0]
    size, reach = first.size, 3 * first.size
    sides = Box(box.x0 - 1.5 * size, box.y0, box.x0, box.y1), Box(end, box.y0, end + 1.5 * size, box.y1)
    if all(page.surface.has_rule(first.angle, side.grown(0.5, 0), upright=True) for side in sides):
        return True
    if len(stack) == 1 and _leads_to_figure(page, first):
        return False
    return (
        len(stack) > 1
        or len(first.lines) > 1
        or any(
            other.angle == first.angle
            and other.box.width > PROSE_WIDTH * size
            and len(other.lines) > 1
            and -reach < other.outer.x0 - box.x0 < 2 * reach
            and abs(other.box.x1 - end) < 2 * reach
            and other.box.shared_height(box) > -2 * reach
            for other in page.paragraphs
        )
    )


def _leads_to_figure(page: Page, paragraph: Paragraph) -> bool:
    """As an entry in a table of contents does."""
    last = paragraph.lines[-1]
    return len(paragraph.lines) <= 3 and any(
        not other.has_words
        and other.angle == last.angle
        and abs(other.lines[0].baseline - last.baseline) < 0.2 * last.size
        and other.box.x0 > last.box.x1
        for other in page.paragraphs
    )
