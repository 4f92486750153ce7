"""What floats over a sheet's cells: pictures, and the boxes of notes."""

import re
from collections.abc import Callable, Iterable
from math import ceil

from formats.ooxml.drawing.text_body import POINT
from formats.ooxml.excel.areas import LAST_COLUMN, LAST_ROW, read_area
from formats.ooxml.excel.layout.sizes import Sizes
from formats.ooxml.fitting.fonts import find_widths
from formats.ooxml.markup import Element, child
from formats.ooxml.slots import Edit

# VML is often not well-formed, so it is edited as text.
VML_SHAPE = re.compile(rb"<(\w+:shape)\s.*?</\1>", re.DOTALL)
VML_CELL = re.compile(rb":Row>\s*(\d{1,7})\s*<.*?:Column>\s*(\d{1,5})\s*<", re.DOTALL)
VML_ROWS = re.compile(rb"(:Anchor>(?:\s*\d+\s*,){2}\s*)(\d{1,7})((?:\s*,\s*\d+){3}\s*,\s*)(\d{1,7})")
VML_HEIGHT = re.compile(rb"(?<![-\w])(height:\s*)(\d+\.?\d*)")
MOST_GROWTH = 4.0


def corner_of(anchor: Element, corner: str, axis: str) -> tuple[int, float]:
    """The column or row, from 1, and how many points into it."""
    index, offset = (
        anchor.findtext(f"{{*}}{corner}/{{*}}{name}", "").strip() for name in (axis, axis + "Off")
    )
    return (int(index) if index.isdecimal() else 0) + 1, int(offset) / POINT if offset.isdecimal() else 0.0


class Pictures:
    """A picture is tied to the cells at its corners, so it would stretch with them."""

    def __init__(self, drawing: Element, sizes: Sizes) -> None:
        self._extents = {
            (anchor, axis): _extent(anchor, axis, sizes)
            for anchor in drawing.iter("{*}twoCellAnchor")
            if child(anchor, "pic") is not None or anchor.get("editAs") in ("oneCell", "absolute")
            for axis in ("col", "row")
        }

    def restore(self, sizes: Sizes) -> bool:
        """Return whether any had to be mended."""
        stretched = {key: had for key, had in self._extents.items() if _extent(*key, sizes) > had + 0.01}
        for (anchor, axis), extent in stretched.items():
            (index, offset), last = corner_of(anchor, "from", axis), corner_of(anchor, "to", axis)[0]
            rest, size_of = extent + offset, _measure(axis, sizes)
            while index < last and rest >= size_of(index):
                index, rest = index + 1, rest - size_of(index)
            for name, value in ((axis, index - 1), (axis + "Off", round(rest * POINT))):
                if (element := child(anchor, "to", name)) is not None:
                    element.text = str(value)
        return bool(stretched)


def _measure(axis: str, sizes: Sizes) -> Callable[[int], float]:
    return sizes.height if axis == "row" else lambda column: sizes.width(column, column)


def _extent(anchor: Element, axis: str, sizes: Sizes) -> float:
    (first, start), (last, end) = corner_of(anchor, "from", axis), corner_of(anchor, "to", axis)
    crossed = range(first, min(last, LAST_ROW if axis == "row" else LAST_COLUMN, first + 1000))
    return sum(map(_measure(axis, sizes), crossed)) - start + end


def grow_note_boxes(vml: bytes, edits: Iterable[Edit]) -> bytes:
    """A note's box hides what does not fit, so it grows downwards as much as its text did."""
    widths, growth = find_widths("Tahoma", False), {}
    for edit in edits:
        cell = read_area("", edit.element.get("ref", ""))
        growth[cell.top - 1, cell.left - 1] = widths.of(edit.translation) / widths.of(edit.original)

    def grow(shape: re.Match[bytes]) -> bytes:
        cell = VML_CELL.search(shape[0])
        factor = min(MOST_GROWTH, growth.get((int(cell[1]), int(cell[2])), 1.0)) if cell else 1.0
        if factor <= 1:
            return shape[0]

        def lower(rows: re.Match[bytes]) -> bytes:
            top, bottom = int(rows[2]), int(rows[4])
            return b"".join(rows.groups()[:3]) + b"%d" % (top + ceil((bottom - top) * factor))

        taller = VML_HEIGHT.sub(lambda found: found[1] + b"%.2f" % (float(found[2]) * factor), shape[0], 1)
        return VML_ROWS.sub(lower, taller)

    return VML_SHAPE.sub(grow, vml)
