"""Cutting a line's rectangle out of a picture, at any angle, and pasting it back."""

import math
from typing import Any, NamedTuple

import cv2
import numpy as np

from formats.ocr.reading.model import Pixels
from formats.pdf.geometry import Box, frame_to_view


class Window(NamedTuple):
    """A rectangle of whole pixels in the frame of an angle."""

    angle: float
    x: int
    y: int
    width: int
    height: int

    @classmethod
    def around(cls, box: Box, angle: float) -> Window:
        x, y = math.floor(box.x0), math.floor(box.y0)
        return cls(angle, x, y, max(1, math.ceil(box.x1) - x), max(1, math.ceil(box.y1) - y))

    @property
    def box(self) -> Box:
        return Box(self.x, self.y, self.x + self.width, self.y + self.height)

    def slices(self, box: Box) -> tuple[slice, slice]:
        """The rows and columns of the window that a box in its frame covers, and one at least."""
        _, x, y, width, height = self
        x0, y0, x1, y1 = round(box[0]) - x, round(box[1]) - y, round(box[2]) - x, round(box[3]) - y
        if not (0 <= x0 < x1 <= width and 0 <= y0 < y1 <= height):
            x0, y0 = min(max(0, x0), width - 1), min(max(0, y0), height - 1)
            x1, y1 = max(x0 + 1, x1), max(y0 + 1, y1)
        return slice(y0, y1), slice(x0, x1)

    def cut(self, view: Pixels) -> Pixels:
        if self.is_slice_of(view):
            return view[self.y : self.y + self.height, self.x : self.x + self.width].copy()
        return self._warp(view, (0, 0), (self.width, self.height), cv2.WARP_INVERSE_MAP, cv2.BORDER_REPLICATE)

    def is_slice_of(self, view: Pixels) -> bool:
        angle, x, y, width, height = self
        return not angle and 0 <= x <= view.shape[1] - width and 0 <= y <= view.shape[0] - height

    def beyond(self, view: Pixels) -> Any:
        """1 where the window is off the picture."""
        if self.is_slice_of(view):
            return np.zeros((self.height, self.width), np.uint8)
        _, x, y, width, height = Window.around(self._reach(view), 0)
        within = np.ones((height, width), np.uint8)
        return 1 - self._warp(
            within, (x, y), (self.width, self.height), cv2.WARP_INVERSE_MAP, cv2.BORDER_CONSTANT
        )

    def paste(self, view: Pixels, pixels: Pixels, mask: Pixels) -> None:
        _, x, y, width, height = Window.around(self._reach(view), 0)
        if not self.is_slice_of(view):
            pixels, mask = (
                self._warp(one, (x, y), (width, height), 0, cv2.BORDER_CONSTANT) for one in (pixels, mask)
            )
        if (place := view[y : y + height, x : x + width]).shape == pixels.shape:
            place[...] = cv2.copyTo(pixels, mask, place.copy())

    def _reach(self, view: Pixels) -> Box:
        return self.box.through(frame_to_view(self.angle)).clipped(Box(0, 0, view.shape[1], view.shape[0]))

    def _warp(
        self, pixels: Pixels, corner: tuple[int, int], size: tuple[int, int], way: int, rim: int
    ) -> Any:
        a, b, c, d, _, _ = frame_to_view(self.angle)
        x, y = self.x + 0.5, self.y + 0.5  # OpenCV puts whole numbers at the centres of pixels.
        matrix = np.array([[a, c, a * x + c * y - 0.5 - corner[0]], [b, d, b * x + d * y - 0.5 - corner[1]]])
        return cv2.warpAffine(pixels, matrix, size, flags=cv2.INTER_NEAREST | way, borderMode=rim)
