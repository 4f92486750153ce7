"""Gathering patches of artwork into figures, with the labels that belong to them."""

from collections.abc import Callable

from formats.pdf.geometry import Box
from formats.pdf.structure.boxes import CAPTION, area, core, is_prose, merge_near, share_inside
from formats.pdf.structure.model import Figure, Table, Text

NEAR = 12  # points
SPECK = 2.5


def is_running_text(text: Text, body_size: float) -> bool:
    """Rather than a label."""
    if text.font.size < 0.83 * body_size:
        return len(text.text) > 500
    long = text.lines[0].width > 28 * text.font.size
    return long or (is_prose(text) and len(text.text) > 90) or (len(text.lines) > 3 and len(text.text) > 120)


def lies_under(box: Box, text: Text) -> bool:
    """Text that is wrapped round a figure has lines beside it, and not on it."""
    if not box.meets(text.box):
        return False
    lines = text.lines if not text.angle else [text.box]
    return sum(area(line.clipped(box)) for line in lines) > 0.4 * sum(map(area, lines))


def is_wrapped(box: Box, text: Text) -> bool:
    """Whether the text's lines give way to it."""
    overlap = box.clipped(text.box)
    return min(overlap.width - 15, overlap.height - 3) > 0 and not any(
        box.grown(-3, -3).meets(line) for line in text.lines
    )


def gather(
    patches: list[Box], rules: list[Box], texts: list[Text], tables: list[Table], body_size: float
) -> list[Figure]:
    walls = [line for t in texts if _is_wall(t, body_size) for line in (t.lines if not t.angle else [t.box])]
    walls = [wall.grown(-2, -2) for wall in walls]
    frames = [table.box.grown(-2, -2) for table in tables]

    def is_clear(box: Box) -> bool:
        crossed = any(frame.meets(box) and share_inside(box, frame) < 0.9 for frame in frames)
        return not crossed and not any(box.meets(wall) for wall in walls)

    boxes = [
        box
        for box in merge_near(patches, NEAR, is_clear)
        if min(box.width, box.height) > SPECK or max(box.width, box.height) > 2 * NEAR
    ]
    labels = [text for text in texts if not _is_wall(text, body_size)]
    for _ in range(2):  # Labels and axes may bridge the gap between two parts of a chart.
        grown = [_grow(box, labels, rules, body_size, is_clear) for box in boxes]
        boxes = merge_near(grown, 0, is_clear)
    figures, free = [], dict.fromkeys(texts)
    for box in sorted(boxes, key=area, reverse=True):
        own = [text for text in free if share_inside(core(text), box) > 0.7]
        for text in own:
            del free[text]
        figures.append(Figure(box, None, own))
    return figures


def _is_wall(text: Text, body_size: float) -> bool:
    return is_running_text(text, body_size) or bool(CAPTION.match(text.text))


def _grow(
    box: Box, labels: list[Text], rules: list[Box], body_size: float, is_clear: Callable[[Box], bool]
) -> Box:
    if min(box.width, box.height) < 25:
        near = [rule for rule in rules if rule.grown(1, 3).meets(box) and rule.width < 1.5 * box.width]
        return Box.around([box, *near])
    waiting = [(rule, 8.0) for rule in rules if rule.width < 1.3 * box.width and rule.shared_width(box) > 0]
    for text in labels:
        small = text.font.size < 0.88 * body_size or len(text.text) < 5 or text.angle
        waiting.append((text.box, 1.3 * text.font.size if small else -1.5))
    for _ in range(6):
        start = box
        for other, reach in waiting:
            if other.grown(reach, reach).meets(box) and (wider := Box.around([box, other])) != box:
                box = wider if area(wider) < 1.6 * area(box) and is_clear(wider) else box
        if box == start:
            break
    return box
