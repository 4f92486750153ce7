"""Making OCR's lines whole: it cuts them at wide spaces, and passes over their bullets."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from formats.ocr.reading.model import Line, Pixels, Word
from formats.ocr.windows import Window
from formats.pdf.geometry import Box
from formats.pdf.layout.model import RIGHT_TO_LEFT
from formats.pdf.layout.rows import Rows

# Distances are in ems.
WIDE_SPACE, STRETCHED_SPACE = 1.8, 4.0
BULLET_REACH = 2.6
SMALLEST_BULLET, TALLEST_BULLET, WIDEST_BULLET = 0.17, 0.8, 1.1
INK = 50  # shades from the paper


def join_parted(lines: Sequence[Line], view: Pixels) -> list[Line]:
    """A gap is a space if the line above or below runs across it, and no column starts at its end."""
    boxes = [line.box for line in lines]
    rows = Rows((line.baseline, at) for at, line in enumerate(lines))

    def near(at: int, ems: float) -> list[int]:
        line = lines[at]
        found = rows.between(line.baseline - ems * line.size, line.baseline + ems * line.size)
        return [
            one
            for one in found
            if lines[one].angle == line.angle and 0.8 < lines[one].size / line.size < 1.25
        ]

    def is_space(left: int, right: int) -> bool:
        em, start, end = lines[left].size, boxes[left].x1, boxes[right].x0
        others = [boxes[at] for at in set(near(left, 2.6)) - set(near(left, 0.6))]
        across = [box for box in others if box.x0 < start - em and box.x1 > end + 0.5 * em]
        is_justified = any(abs(box.x1 - boxes[right].x1) < 0.3 * em for box in across) and len(across) > 1
        return (
            bool(across)
            and end - start < (STRETCHED_SPACE if is_justified else WIDE_SPACE) * em
            and (len(across) > 1 or not any(abs(box.x0 - end) < 0.3 * em for box in others))
            and not _marks(view, lines[left], Box(start + 2, boxes[left].y0, end - 2, boxes[left].y1), 0.7)
        )

    groups: dict[int, list[int]] = {}  # by their last lines
    for at in sorted(range(len(lines)), key=lambda at: boxes[at].x0):
        before = (other for other in near(at, 0.25) if boxes[other].x1 < boxes[at].x0 + 0.3 * lines[at].size)
        left = max(before, key=lambda other: boxes[other].x1, default=at)
        groups[at] = [*(groups.pop(left) if left in groups and is_space(left, at) else []), at]
    return [_joined([lines[at] for at in group]) for group in groups.values()]


def with_bullets(lines: Sequence[Line], view: Pixels) -> list[Line]:
    taken = Rows((line.baseline, (line.angle, line.box)) for line in lines)
    mended = []
    for line in lines:
        box = None if line.vertical or RIGHT_TO_LEFT.search(line.text) else _bullet_before(line, view)
        near = taken.between(line.baseline - line.size, line.baseline + line.size)
        if box and not any(
            angle == line.angle and other.meets(box.grown(0.5 * line.size, 0))
            for angle, other in near
            if other != line.box
        ):
            first, *rest = line.words
            line = replace(line, words=(Word("•", box, 1), first._replace(spaced=True), *rest))
        mended.append(line)
    return mended


def _joined(parts: list[Line]) -> Line:
    longest = max(parts, key=lambda part: len(part.text))
    ordered = parts[::-1] if RIGHT_TO_LEFT.search(longest.text) else parts
    words = (w if at else w._replace(spaced=True) for part in ordered for at, w in enumerate(part.words))
    return replace(longest, words=tuple(words))


def _bullet_before(line: Line, view: Pixels) -> Box | None:
    """One small mark, level with the letters, and with nothing else near it."""
    em, start = line.size, line.box.x0
    if len(line.text) < 3 or not line.text[0].isalnum():
        return None
    zone = Box(
        start - (BULLET_REACH + 1) * em, line.baseline - 0.9 * em, start - 0.12 * em, line.baseline + 0.2 * em
    )
    marks = sorted(_marks(view, line, zone, 0.1), key=lambda box: -box.x1)
    if not marks or (marks[1:] and marks[0].x0 - marks[1].x1 < 0.6 * em):
        return None
    box = marks[0]
    is_small = SMALLEST_BULLET * em < box.width < WIDEST_BULLET * em and box.height < min(
        TALLEST_BULLET * em, 1.6 * box.width
    )
    is_level = 0.15 * em < line.baseline - box.middle < 0.55 * em
    return box if is_small and is_level and box.x0 > zone.x0 + 0.5 * em and box.x1 < zone.x1 - 1 else None


def _marks(view: Pixels, line: Line, zone: Box, smallest: float) -> list[Box]:
    """The blots of ink in the zone that are at least so many ems long."""
    window = Window.around(zone, line.angle)
    pixels = window.cut(view).reshape(window.height, window.width, -1).astype(np.int16)
    inked = (abs(pixels - np.median(pixels[::2, ::2], axis=(0, 1))).max(axis=2) > INK).view(np.uint8)
    stats = cv2.connectedComponentsWithStats(inked)[2][1:].tolist()
    return [
        Box(window.x + x, window.y + y, window.x + x + width, window.y + y + height)
        for x, y, width, height, _ in stats
        if max(width, height) >= smallest * line.size
    ]
