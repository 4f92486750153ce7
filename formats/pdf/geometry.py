"""Boxes and matrices, in points, with y growing downwards.

The *view* is the page as a reader sees it, cropped and rotated. A *frame* is the view turned by an angle,
so that text at that angle runs left to right. All layout is done in frames.
"""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

Matrix = tuple[float, float, float, float, float, float]
IDENTITY: Matrix = (1, 0, 0, 1, 0, 0)


def multiply(first: Matrix, then: Matrix) -> Matrix:
    a, b, c, d, e, f = first
    g, h, i, j, k, m = then
    return (a * g + b * i, a * h + b * j, c * g + d * i, c * h + d * j, e * g + f * i + k, e * h + f * j + m)


def invert(matrix: Matrix) -> Matrix:
    a, b, c, d, e, f = matrix
    det = a * d - b * c
    return (d / det, -b / det, -c / det, a / det, (c * f - d * e) / det, (b * e - a * f) / det)


def matrix_of(numbers: Iterable[float]) -> Matrix:
    a, b, c, d, e, f = map(float, numbers)
    return (a, b, c, d, e, f)


@lru_cache(maxsize=512)
def frame_to_view(angle: float) -> Matrix:
    cos, sin = round(math.cos(math.radians(angle)), 12), round(math.sin(math.radians(angle)), 12)
    return (cos, sin, -sin, cos, 0, 0)


def view_to_frame(angle: float) -> Matrix:
    return frame_to_view(-angle)


class Box(NamedTuple):
    x0: float
    y0: float
    x1: float
    y1: float

    @classmethod
    def around(cls, boxes: Iterable[Box]) -> Box:
        x0, y0, x1, y1 = zip(*boxes, strict=True)
        return cls(min(x0), min(y0), max(x1), max(y1))

    @classmethod
    def of_points(cls, points: Iterable[tuple[float, float]], matrix: Matrix) -> Box:
        a, b, c, d, e, f = matrix
        xs, ys = zip(*((x * a + y * c + e, x * b + y * d + f) for x, y in points), strict=True)
        return cls(min(xs), min(ys), max(xs), max(ys))

    @property
    def width(self) -> float:
        return self.x1 - self.x0

    @property
    def height(self) -> float:
        return self.y1 - self.y0

    @property
    def centre(self) -> float:
        return (self.x0 + self.x1) / 2

    @property
    def middle(self) -> float:
        return (self.y0 + self.y1) / 2

    def through(self, matrix: Matrix) -> Box:
        x0, y0, x1, y1 = self
        return Box.of_points([(x0, y0), (x1, y0), (x0, y1), (x1, y1)], matrix)

    def grown(self, across: float, down: float) -> Box:
        return Box(self.x0 - across, self.y0 - down, self.x1 + across, self.y1 + down)

    def clipped(self, other: Box) -> Box:
        return Box(*map(max, self[:2], other[:2], strict=True), *map(min, self[2:], other[2:], strict=True))

    def shared_width(self, other: Box) -> float:
        """Negative where there is a gap."""
        return min(self.x1, other.x1) - max(self.x0, other.x0)

    def shared_height(self, other: Box) -> float:
        return min(self.y1, other.y1) - max(self.y0, other.y0)

    def meets(self, other: Box) -> bool:
        return self.shared_width(other) > 0 and self.shared_height(other) > 0
