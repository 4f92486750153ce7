"""The bullets and numbers of right-to-left lists, which the page model keeps apart from their items."""

import regex

from formats.pdf.content.fonts import UNKNOWN
from formats.pdf.geometry import Box
from formats.pdf.layout.rows import Rows
from formats.pdf.structure.model import Text

BULLET = regex.compile(r"[\p{So}•◦·∙‣⁃–—-]")
NUMBER = regex.compile(r"([.()-]) ?(\d{1,3}|\p{L})|(\d{1,3}|\p{L}) ?([.()-])")
WIDEST_GAP = 3.5  # ems


def attach_right_markers(texts: list[Text]) -> list[Text]:
    """Return the texts that are left."""
    items = Rows((text.lines[0].y1, text) for text in texts if text.right_to_left and not text.angle)
    taken = set()
    for text in texts:
        if text.angle or len(text.lines) > 1 or not (marker := _spell(text)):
            continue
        size, box = text.font.size, text.box
        level = items.between(box.y1 - 0.3 * size, box.y1 + 0.3 * size)
        beside = (item for item in level if 0 < box.x0 - item.box.x1 < WIDEST_GAP * size and not item.marker)
        if (item := max(beside, key=lambda item: item.box.x1, default=None)) and len(item.text) > 3:
            item.marker, item.box = marker, Box.around([item.box, box])
            item.align = "justify" if item.align == "justify" else "right"
            taken.add(text)
    return [text for text in texts if text not in taken]


def _spell(text: Text) -> str:
    """As it was typed: a number has its stop or its bracket after it."""
    seen = text.text.strip()
    if seen in ("", UNKNOWN):  # a glyph with no name
        return "•" * (text.box.width < text.font.size)
    if BULLET.fullmatch(seen):
        return seen
    if found := NUMBER.fullmatch(seen):
        return (found[2] or found[3]) + (found[1] or found[4]).replace("(", ")")
    return ""
