"""The edges between which a paragraph's lines are set."""

from dataclasses import dataclass

from formats.pdf.layout.model import Align, Paragraph
from formats.pdf.typeset.room import Room
from formats.pdf.typeset.stacks import Stack


@dataclass(frozen=True)
class Measure:
    left: float
    right: float
    indent: float  # of the first line, on the side where lines start; negative when it hangs
    align: Align
    right_to_left: bool
    marker_gap: float  # between a bullet or number and the first word

    def edges(self, first: bool) -> tuple[float, float]:
        indent = self.indent if first else 0
        return (self.left, self.right - indent) if self.right_to_left else (self.left + indent, self.right)


def measure_of(paragraph: Paragraph, stack: Stack, room: Room, right_to_left: bool, scale: float) -> Measure:
    box, first, align = paragraph.box, paragraph.lines[0], paragraph.align
    start, end = room.source.x0 - room.left, room.source.x1 + room.right
    gap = first.box.x0 - first.marker.box.x1 if first.marker else 0.0
    if align == "left" and len(paragraph.lines) == 1 and paragraph.style and not paragraph.style.bold:
        alike = (other for other in stack if other.size == paragraph.size and other.style == paragraph.style)
        align = "justify" if any(other.align == "justify" for other in alike) else align
    if align == "centre":
        half = min(paragraph.outer.centre - start, end - paragraph.outer.centre)
        marker = (box.x0 - paragraph.outer.x0) * scale
        return Measure(
            paragraph.outer.centre - half, paragraph.outer.centre + half, marker, align, right_to_left, gap
        )
    if align == "right" or paragraph.right_to_left:
        left, right, indent = start, box.x1, box.x1 - first.box.x1 if paragraph.right_to_left else 0
    else:
        left = _left_edge(paragraph, stack)
        inset = paragraph.align == "justify" and room.source.x1 - box.x1 > paragraph.size
        right, indent = box.x1 if inset else end, 0 if paragraph.initial else first.box.x0 - left
    if right_to_left != paragraph.right_to_left and room.mirrored:
        left, right = start + end - right, start + end - left
        align = "right" if align == "left" else "left" if align == "right" else align
    elif right_to_left != paragraph.right_to_left:
        left, indent = max(left, first.box.x0) if first.marker else left, 0
    return Measure(left, right, indent, align, right_to_left, gap)


def _left_edge(paragraph: Paragraph, stack: Stack) -> float:
    if len(paragraph.lines) > 1:
        return paragraph.box.x0 if paragraph.initial else min(line.box.x0 for line in paragraph.lines[1:])
    # One indented line wraps as its longer neighbours do.
    for other in stack:
        same_start = abs(other.lines[0].box.x0 - paragraph.box.x0) < 0.2 * paragraph.size
        if (
            same_start
            and len(other.lines) > 1
            and bool(other.lines[0].marker) == bool(paragraph.lines[0].marker)
        ):
            return _left_edge(other, stack)
    return paragraph.box.x0
