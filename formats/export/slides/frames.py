"""Which paragraphs share a text box, and where that box may lie."""

from collections.abc import Iterable, Sequence

from formats.export.slides.pieces import Piece
from formats.export.slides.room import Room
from formats.pdf.geometry import Box

LARGEST_GAP = 1.6  # ems
SLACK = 0.3  # ems, so that a line which fills its box does not wrap


def can_follow(frame: Sequence[Piece], piece: Piece, others: Iterable[Box]) -> bool:
    """A paragraph can have a margin of its own only where its lines start, so the other edges must agree."""
    last, together = frame[-1], [*frame, piece]
    gap, size = piece.top - last.bottom, max(last.size, piece.size)
    if (
        piece.text.angle
        or last.text.angle
        or not -0.45 * min(last.size, piece.size) < gap < LARGEST_GAP * size
    ):
        return False
    if last.number or piece.number or last.is_drawn or piece.is_drawn:
        return False
    if piece.text.right_to_left != last.text.right_to_left or piece.outer.shared_width(last.outer) <= 0:
        return False
    whole = Box.around(one.outer for one in together)
    inside = whole.grown(-0.5, -0.3 * size)
    return all(agrees(one, whole) for one in together) and not any(inside.meets(box) for box in others)


def agrees(piece: Piece, whole: Box) -> bool:
    size, left, right = piece.size, piece.outer.x0 - whole.x0, whole.x1 - piece.outer.x1
    start, end = (right, left) if piece.text.right_to_left else (left, right)
    if piece.text.align == "centre":
        return abs(left - right) < 0.6 * size and (len(piece.lines) == 1 or left < 3 * size)
    if piece.text.align == ("left" if piece.text.right_to_left else "right"):
        return end < 0.3 * size and (len(piece.lines) == 1 or start < 3 * size)
    ragged = 0.5 if piece.text.align == "justify" else 5
    return start < 8 * size and (len(piece.lines) == 1 or end < ragged * size)


def extent(frame: Sequence[Piece]) -> Box:
    whole = Box.around(piece.outer for piece in frame)
    return whole._replace(y0=frame[0].top, y1=frame[-1].bottom)


def rooms_for(frame: Sequence[Piece], room: Room | None) -> list[Box]:
    """The box that it had, with what is free below it, and then wider ones."""
    own, size = extent(frame), min(piece.size for piece in frame)
    is_justified = any(piece.align == "justify" for piece in frame)
    slack = 0.05 * size + 0.005 * own.width if is_justified else SLACK * size + 0.01 * own.width
    tolerance = 0.15 * size
    if room is None or frame[0].text.angle or not any(piece.is_translated for piece in frame):
        return [_widened(frame, own, slack, slack)._replace(y1=own.y1 + tolerance)]
    left, right = room.beside(own, size)
    if _growth(frame) == (0.5, 0.5):
        left = right = 2 * min(left, right)
    boxes = [
        _widened(frame, own, max(slack, left * share), max(slack, right * share)) for share in (0, 0.5, 1)
    ]
    rooms = [box._replace(y1=box.y1 + max(tolerance, room.below(box, size))) for box in boxes]
    if any(len(piece.lines) > 1 for piece in frame):
        return rooms
    # Lone lines would rather grow than wrap.
    longest = max(
        piece.length + piece.box.x0 - piece.outer.x0 + own.width - piece.outer.width for piece in frame
    )
    needed = max(slack, 1.02 * longest - own.width + slack)
    snug = _widened(frame, own, min(needed, max(slack, left)), min(needed, max(slack, right)))
    return [snug._replace(y1=own.y1 + tolerance), *reversed(rooms)]


def _growth(frame: Sequence[Piece]) -> tuple[float, float]:
    """The shares of new width that go to the left and to the right."""
    aligns = {piece.text.align for piece in frame}
    if aligns == {"centre"}:
        return 0.5, 0.5
    return (1, 0) if aligns == {"right"} or frame[0].text.right_to_left else (0, 1)


def _widened(frame: Sequence[Piece], box: Box, left: float, right: float) -> Box:
    to_left, to_right = _growth(frame)
    return box._replace(x0=box.x0 - left * to_left, x1=box.x1 + right * to_right)
