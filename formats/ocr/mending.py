"""Making OCR's lines whole: it cuts them at wide spaces, and reads a fraction as two."""

from collections.abc import Sequence
from dataclasses import replace

from formats.ocr.reading.model import Line, Pixels
from formats.ocr.unread import MARK_REACH, find_marks, with_unread_marks, without_glued_sign
from formats.pdf.content.fonts import UNKNOWN
from formats.pdf.geometry import Box
from formats.pdf.layout.markers import BULLET
from formats.pdf.layout.model import RIGHT_TO_LEFT, UNSPACED
from formats.pdf.layout.rows import Rows

# Distances are in ems.
WIDE_SPACE, STRETCHED_SPACE = 1.8, 4.0


def mend(lines: Sequence[Line], view: Pixels) -> list[Line]:
    read = [without_glued_sign(line, view) for line in lines if line.words and not line.noise]
    short = {
        at: line for at, line in enumerate(read) if len(line.text) <= 3 and not UNSPACED.search(line.text)
    }
    bars = Rows((bar.middle, bar) for line in short.values() for bar in _fraction_bars(line, view))
    # A numerator would be taken for the last line of the paragraph above it.
    zones = {at: line.box.grown(0, 0.45 * line.size) for at, line in short.items()}
    fractions = {at for at, zone in zones.items() if any(map(zone.meets, bars.between(zone.y0, zone.y1)))}
    kept = [line for at, line in enumerate(read) if at not in fractions]
    return _join_parted(with_unread_marks(kept, view), view)


def _fraction_bars(line: Line, view: Pixels) -> list[Box]:
    box, em = line.box, line.size
    return [
        bar
        for bar in find_marks(view, line, box.grown(1.8 * em, 0.45 * em), 0.4, level=True)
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
        if BULLET.fullmatch(lines[right].words[0].text):
            return False
        if UNKNOWN in lines[left].words[-1].text and end - start < MARK_REACH * em:
            return True
        return (
            bool(across)
            and end - start < (STRETCHED_SPACE if is_justified else WIDE_SPACE) * em
            and (len(across) > 1 or not any(abs(box.x0 - end) < 0.3 * em for box in others))
            and not find_marks(
                view, lines[left], Box(start + 2, boxes[left].y0, end - 2, boxes[left].y1), 0.7
            )
        )

    groups: dict[int, list[int]] = {}  # by their last lines
    for at in sorted(range(len(lines)), key=lambda at: boxes[at].x0):
        before = (other for other in near(at, 0.25) if boxes[other].x1 < boxes[at].x0 + 0.3 * lines[at].size)
        left = max(before, key=lambda other: boxes[other].x1, default=at)
        groups[at] = [*(groups.pop(left) if left in groups and is_space(left, at) else []), at]
    return [_joined([lines[at] for at in group]) for group in groups.values()]


def _joined(parts: list[Line]) -> Line:
    longest = max(parts, key=lambda part: len(part.text))
    ordered = parts[::-1] if RIGHT_TO_LEFT.search(longest.text) else parts
    words = (w if at else w._replace(spaced=True) for part in ordered for at, w in enumerate(part.words))
    return replace(longest, words=tuple(words))
