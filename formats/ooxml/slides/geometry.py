"""Rectangles on a slide, in points, and the free room between them."""

from collections.abc import Iterable
from typing import NamedTuple, Self

GAP = 3.0  # kept between growing text and its neighbour
TOUCH = 2.0  # an overlap this small is chance


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def inset(self, left: float, top: float, right: float, bottom: float) -> Self:
        return type(self)(self.left + left, self.top + top, self.right - right, self.bottom - bottom)

    def overlaps(self, other: Box) -> bool:
        across = min(self.right, other.right) - max(self.left, other.left)
        return across > TOUCH and min(self.bottom, other.bottom) - max(self.top, other.top) > TOUCH

    def transposed(self) -> Self:
        return type(self)(self.top, self.left, self.bottom, self.right)

    def turned(self) -> Self:
        """After a quarter turn about its centre."""
        change = (self.width - self.height) / 2
        return self.inset(change, -change, change, -change)

    def with_height(self, height: float, anchor: float) -> Self:
        """The anchor stays where it is: 0 is the top, 0.5 the middle and 1 the bottom."""
        change = self.height - height
        return self.inset(0, change * anchor, 0, change * (1 - anchor))

    def with_width(self, width: float, anchor: float) -> Self:
        return self.transposed().with_height(width, anchor).transposed()


def free_height(text: Box, anchor: float, bounds: Box, neighbours: Iterable[Box]) -> float:
    """How tall text may grow from its anchor: up to a neighbour, or to the edge of what it stands on."""
    top, bottom = bounds.top, bounds.bottom
    middle = (text.top + text.bottom) / 2
    slack = min(text.height / 4, 4 * TOUCH)
    for other in neighbours:
        if min(other.right, text.right) - max(other.left, text.left) < TOUCH:
            continue
        if other.top >= text.bottom - slack:
            bottom = min(bottom, other.top - GAP)
        elif other.bottom <= text.top + slack:
            top = max(top, other.bottom + GAP)
        elif other.top <= text.top + slack and other.bottom >= text.bottom - slack:
            top, bottom = max(top, other.top), min(bottom, other.bottom)
        elif other.top > middle and other.bottom > text.bottom:  # They overlap already: go no further.
            bottom = text.bottom
        elif other.bottom < middle and other.top < text.top:
            top = text.top
    above = (text.top - top) / anchor if anchor > 0 else float("inf")
    below = (bottom - text.bottom) / (1 - anchor) if anchor < 1 else float("inf")
    return text.height + max(0, min(above, below))


def free_width(text: Box, anchor: float, bounds: Box, neighbours: Iterable[Box]) -> float:
    return free_height(text.transposed(), anchor, bounds.transposed(), map(Box.transposed, neighbours))
