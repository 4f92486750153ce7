"""Vertical text whose translation is in a script that is only written across the page."""

from dataclasses import replace

from formats.pdf.content.marks import ASCENT
from formats.pdf.geometry import Box, frame_to_view
from formats.pdf.layout.model import Line, Paragraph
from formats.pdf.typeset.room import Room
from formats.pdf.typeset.stacks import Stack

NARROWEST = 4.5  # ems; a narrower block reads better on its side, like a book's spine
PARAGRAPH_PITCH = 1.6  # ems


def lay_across(stack: Stack) -> tuple[Stack, Room] | None:
    """Level paragraphs that stand in for the columns, and the rectangle that those covered."""
    box = Box.around(paragraph.outer for paragraph in stack).through(frame_to_view(stack[0].angle))
    size = max(paragraph.size for paragraph in stack)
    if box.width < NARROWEST * size or any(p.lines[0].marker or not p.is_vertical for p in stack):
        return None
    level = []
    for row, paragraph in enumerate(stack):
        first, baseline = paragraph.lines[0].glyphs[0], box.y0 + (ASCENT + row * PARAGRAPH_PITCH) * size
        glyph = replace(first, angle=0.0, x0=box.x0, x1=box.x1, baseline=baseline, size=paragraph.size)
        level.append(Paragraph([Line([glyph])], paragraph.pieces))
    return level, Room(box, 0, 0, 0, 0, [], centred=False)
