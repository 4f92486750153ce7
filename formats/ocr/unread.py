"""Marks beside a line that OCR passes over, since they are no letters."""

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
from formats.pdf.layout.markers import BULLET
from formats.pdf.layout.model import RIGHT_TO_LEFT, UNSPACED
from formats.pdf.layout.rows import Rows
from formats.pdf.layout.surface import difference

# Distances are in ems.
BULLET_REACH, MARK_REACH = 2.6, 0.6
NARROWEST_FORMULA, WIDEST_FORMULA = 1, 5  # with the spaces round it
SMALLEST_BULLET, TALLEST_BULLET, WIDEST_BULLET = 0.17, 0.8, 1.1
TALLEST_TICK_BOX = 1.3
MOST_SPECKS = 12  # Where there are more, it is a photograph.
INK = 50  # shades from the paper


def with_unread_marks(lines: Sequence[Line], view: Pixels) -> list[Line]:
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
                has_room = starts[at] - word.box.x1 > NARROWEST_FORMULA * line.size and not line.angle % 90
                if (
                    has_room
                    and (mark := _mark_after(word, starts[at], line, view))
                    and claim(mark.box, line, 0)
                ):
                    words.insert(at + 1, mark)
            bullet = _tick_box_before(line, view) or _bullet_before(line, view)
            if bullet and claim(bullet.box, line, 0.5):
                words[:1] = bullet, words[0]._replace(spaced=True)
        mended.append(replace(line, words=tuple(words)))
    return mended


def without_glued_sign(line: Line, view: Pixels) -> Line:
    """A tick box or a star that was read as a word's first letter keeps its own look."""
    first, *rest = line.words
    if len(first.text) < 2 or not BULLET.match(first.text) or line.vertical:
        return line
    marks = sorted(find_marks(view, line, first.box.grown(1, 1), 0.1))
    if not (letters := [box for box in marks if box.x0 > marks[0].x1]):
        return line
    sign = Box.around(box for box in marks if box not in letters)
    word = first._replace(text=first.text[1:], box=first.box._replace(x0=letters[0].x0), spaced=True)
    return replace(line, words=(Word(first.text[0], sign, 1), word, *rest))


def _bullet_before(line: Line, view: Pixels) -> Word | None:
    """One small mark, level with the letters, and with nothing else near it."""
    em, start = line.size, line.box.x0
    if not line.text[0].isalnum():
        return None
    zone = Box(
        start - (BULLET_REACH + 1) * em, line.baseline - 0.9 * em, start - 0.12 * em, line.baseline + 0.2 * em
    )
    marks = sorted(find_marks(view, line, zone, 0.1), key=lambda box: -box.x1)
    if not marks or (marks[1:] and marks[0].x0 - marks[1].x1 < 0.6 * em and marks[1].height < zone.height):
        return None
    box = marks[0]
    is_small = SMALLEST_BULLET * em < box.width < WIDEST_BULLET * em and box.height < min(
        TALLEST_BULLET * em, 1.6 * box.width
    )
    is_level = 0.15 * em < line.baseline - box.middle < 0.55 * em
    is_clear = box.x0 > zone.x0 + 0.5 * em and box.x1 < zone.x1 - 1
    return Word("•", box, 1) if is_small and is_level and is_clear else None


def _tick_box_before(line: Line, view: Pixels) -> Word | None:
    em, start = line.size, line.box.x0
    if BULLET.match(line.text):
        return None
    zone = Box(
        start - BULLET_REACH * em, line.baseline - 1.2 * em, start - 0.12 * em, line.baseline + 0.4 * em
    )
    for box in find_marks(view, line, zone, TALLEST_BULLET):
        if 0.85 < box.width / box.height < 1.18 and box.height < TALLEST_TICK_BOX * em:
            window = Window.around(box.grown(0.3 * em, 0.3 * em), line.angle)
            inked = _ink(window.cut(view))[window.slices(box)]
            edge = max(2, len(inked) // 8)
            is_framed = all(np.rot90(inked, turns)[:edge].max(axis=0).mean() > 0.9 for turns in range(4))
            if is_framed and inked[edge:-edge, edge:-edge].mean() < 0.6:
                return Word("☒" if inked[2 * edge : -2 * edge, 2 * edge : -2 * edge].any() else "☐", box, 1)
    return None


def _ink(pixels: Pixels) -> Any:
    paper = np.broadcast_to(np.median(pixels[::4, ::4], axis=(0, 1)).astype(np.uint8), pixels.shape)
    return (difference(pixels, paper) > INK).view(np.uint8)


def _mark_after(word: Word, limit: float, line: Line, view: Pixels) -> Word | None:
    em, end, baseline = line.size, word.box.x1, line.baseline
    if not find_marks(
        view, line, Box(end + 1, baseline - em, end + MARK_REACH * em, baseline + 0.2 * em), 0.15
    ):
        return None
    zone = Box(end - 0.3 * em, baseline - 1.7 * em, end + WIDEST_FORMULA * em, baseline + 1.2 * em)
    level = (
        box
        for box in find_marks(view, line, zone, 0.1)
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


def find_marks(view: Pixels, line: Line, zone: Box, smallest: float, level: bool = False) -> list[Box]:
    """The blots of ink in the zone that are at least so many ems long, or only their level parts."""
    window = Window.around(zone, line.angle)
    inked = _ink(window.cut(view))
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
