"""Making OCR's lines whole: it cuts them at wide spaces, and passes over marks that are no letters."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import cv2
import numpy as np

from formats.ocr.reading.model import Line, Pixels, Word
from formats.ocr.windows import Window
from formats.pdf.content.fonts import UNKNOWN
from formats.pdf.geometry import Box
from formats.pdf.layout.model import RIGHT_TO_LEFT, UNSPACED
from formats.pdf.layout.rows import Rows
from formats.pdf.layout.surface import difference

# Distances are in ems.
WIDE_SPACE, STRETCHED_SPACE = 1.8, 4.0
BULLET_REACH, MARK_REACH = 2.6, 0.6
NARROWEST_FORMULA, WIDEST_FORMULA = 1, 5  # with the spaces round it
SMALLEST_BULLET, TALLEST_BULLET, WIDEST_BULLET = 0.17, 0.8, 1.1
MOST_SPECKS = 12  # Where there are more, it is a photograph.
INK = 50  # shades from the paper


def mend(lines: Sequence[Line], view: Pixels) -> list[Line]:
    read = [line for line in lines if line.words and not line.noise]
    short = {
        at: line for at, line in enumerate(read) if len(line.text) <= 3 and not UNSPACED.search(line.text)
    }
    bars = Rows((bar.middle, bar) for line in short.values() for bar in _fraction_bars(line, view))
    # A numerator would be taken for the last line of the paragraph above it.
    zones = {at: line.box.grown(0, 0.45 * line.size) for at, line in short.items()}
    fractions = {at for at, zone in zones.items() if any(map(zone.meets, bars.between(zone.y0, zone.y1)))}
    kept = [line for at, line in enumerate(read) if at not in fractions]
    return _join_parted(_with_unread_marks(kept, view), view)


def _fraction_bars(line: Line, view: Pixels) -> list[Box]:
    box, em = line.box, line.size
    return [
        bar
        for bar in _marks(view, line, box.grown(1.8 * em, 0.45 * em), 0.4, level=True)
        if max(4 * bar.height, 0.9 * box.width) < bar.width < box.width + 1.6 * em
        and bar.shared_height(box) < 1
        and bar.x0 < box.centre < bar.x1
    ]


def _join_parted(lines: Sequence[Line], view: Pixels) -> list[Line]:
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
        if UNKNOWN in lines[left].words[-1].text and end - start < MARK_REACH * em:
            return True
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


def _with_unread_marks(lines: Sequence[Line], view: Pixels) -> list[Line]:
    """A bullet before a line, or a stop, a footnote mark or a fraction after it, moves with its words."""
    taken = Rows((line.box.middle, (line.angle, line.box)) for line in lines)
    mended = []

    def claim(box: Box, line: Line, clearance: float) -> bool:
        near = taken.between(line.baseline - 3 * line.size, line.baseline + 3 * line.size)
        others = (other for angle, other in near if angle == line.angle and other != line.box)
        if any(
            other.meets(box.grown(clearance * line.size, -min(0.4 * line.size, box.height / 3)))
            for other in others
        ):
            return False
        taken.add(box.middle, (line.angle, box))
        return True

    for line in lines:
        words = list(line.words)
        if len(line.text) > 2 and not (line.vertical or RIGHT_TO_LEFT.search(line.text)):
            row = taken.between(line.baseline - 0.7 * line.size, line.baseline)
            end = words[-1].box.x1
            following = min(
                (box.x0 for angle, box in row if angle == line.angle and box.x0 > end), default=math.inf
            )
            starts = [*(word.box.x0 for word in words[1:]), following]
            for at, word in reversed(list(enumerate(words))):
                has_room = starts[at] - word.box.x1 > NARROWEST_FORMULA * line.size
                if (
                    has_room
                    and (mark := _mark_after(word, starts[at], line, view))
                    and claim(mark.box, line, 0)
                ):
                    words.insert(at + 1, mark)
            if (bullet := _bullet_before(line, view)) and claim(bullet, line, 0.5):
                words[:1] = Word("•", bullet, 1), words[0]._replace(spaced=True)
        mended.append(replace(line, words=tuple(words)))
    return mended


def _joined(parts: list[Line]) -> Line:
    longest = max(parts, key=lambda part: len(part.text))
    ordered = parts[::-1] if RIGHT_TO_LEFT.search(longest.text) else parts
    words = (w if at else w._replace(spaced=True) for part in ordered for at, w in enumerate(part.words))
    return replace(longest, words=tuple(words))


def _bullet_before(line: Line, view: Pixels) -> Box | None:
    """One small mark, level with the letters, and with nothing else near it."""
    em, start = line.size, line.box.x0
    if not line.text[0].isalnum():
        return None
    zone = Box(
        start - (BULLET_REACH + 1) * em, line.baseline - 0.9 * em, start - 0.12 * em, line.baseline + 0.2 * em
    )
    marks = sorted(_marks(view, line, zone, 0.1), key=lambda box: -box.x1)
    if not marks or (marks[1:] and marks[0].x0 - marks[1].x1 < 0.6 * em and marks[1].height < zone.height):
        return None
    box = marks[0]
    is_small = SMALLEST_BULLET * em < box.width < WIDEST_BULLET * em and box.height < min(
        TALLEST_BULLET * em, 1.6 * box.width
    )
    is_level = 0.15 * em < line.baseline - box.middle < 0.55 * em
    return box if is_small and is_level and box.x0 > zone.x0 + 0.5 * em and box.x1 < zone.x1 - 1 else None


def _mark_after(word: Word, limit: float, line: Line, view: Pixels) -> Word | None:
    em, end, baseline = line.size, word.box.x1, line.baseline
    if not _marks(view, line, Box(end + 1, baseline - em, end + MARK_REACH * em, baseline + 0.2 * em), 0.15):
        return None
    zone = Box(end - 0.3 * em, baseline - 1.7 * em, end + WIDEST_FORMULA * em, baseline + 1.2 * em)
    level = (
        box
        for box in _marks(view, line, zone, 0.1)
        if end < box.x0 and box.x1 < limit and _is_in_row(box, line)
    )
    cluster: list[Box] = []
    for box in sorted(level):
        if box.x0 < max((one.x1 for one in cluster), default=end) + (0.3 if cluster else MARK_REACH) * em:
            cluster.append(box)
    if not cluster:
        return None
    box = Box.around(cluster)
    is_rule = box.width > 6 * box.height or any(one.height > 1.1 * em for one in cluster)
    if is_rule or max(box.width, box.height) < 0.2 * em or box.x1 > zone.x1 - em:
        return None
    if box.y0 > baseline - 0.35 * em:  # A low mark is a Chinese full stop, or else dust.
        is_stop = UNSPACED.match(word.text) and word.text.isalpha() and box.width < 0.5 * em
        return Word("。", box, 1, spaced=False) if is_stop else None
    return Word(UNKNOWN, box, 0, spaced=box.x0 - end > 0.2 * em)


def _is_in_row(box: Box, line: Line) -> bool:
    """As a numerator or a denominator may be."""
    return line.baseline - 1.5 * line.size < box.y0 and box.y1 < line.baseline + line.size


def _marks(view: Pixels, line: Line, zone: Box, smallest: float, level: bool = False) -> list[Box]:
    """The blots of ink in the zone that are at least so many ems long, or only their level parts."""
    window = Window.around(zone, line.angle)
    pixels = window.cut(view)
    paper = np.broadcast_to(np.median(pixels[::4, ::4], axis=(0, 1)).astype(np.uint8), pixels.shape)
    inked: Any = (difference(pixels, paper) > INK).view(np.uint8)
    if not inked.any():
        return []
    if level:
        inked = cv2.morphologyEx(inked, cv2.MORPH_OPEN, np.ones((1, int(smallest * line.size) | 1), np.uint8))
    stats = cv2.connectedComponentsWithStats(inked)[2][1:].tolist()
    if sum(max(width, height) < 0.1 * line.size for _, _, width, height, _ in stats) > MOST_SPECKS:
        return []
    return [
        Box(window.x + x, window.y + y, window.x + x + width, window.y + y + height)
        for x, y, width, height, _ in stats
        if max(width, height) >= smallest * line.size
    ]
