"""The free space of a page, into which a text box may grow."""

from io import BytesIO
from math import ceil, floor

import numpy as np
from PIL import Image as Pillow

from formats.pdf.geometry import Box
from formats.pdf.structure.model import Image, Sheet

LONGEST_SIDE = 800  # cells
EDGE = 24  # of 255, between two cells of the artwork


class Room:
    def __init__(self, sheet: Sheet) -> None:
        self._scale = min(1.0, LONGEST_SIDE / max(sheet.width, sheet.height))
        self._taken = np.zeros((ceil(sheet.height * self._scale), ceil(sheet.width * self._scale)), bool)
        self._page = Box(0, 0, sheet.width, sheet.height)

    def take(self, box: Box) -> None:
        self._taken[self._cells(box)] = True

    def take_outline(self, box: Box) -> None:
        x0, y0, x1, y1 = box
        for edge in ((x0, y0, x1, y0), (x0, y1, x1, y1), (x0, y0, x0, y1), (x1, y0, x1, y1)):
            self.take(Box(*edge).grown(0.5, 0.5))

    def take_drawn(self, image: Image, box: Box) -> None:
        """Text may grow over a plain or shaded ground, but not across what is drawn on it."""
        if not (cells := self._taken[self._cells(box)]).size:
            return
        size = cells.shape[::-1]
        with Pillow.open(BytesIO(image.data)) as picture:
            picture.draft("RGB", size)
            pixels = np.asarray(picture.convert("RGB").resize(size, Pillow.Resampling.BOX), np.int16)
        cells[1:] |= np.abs(np.diff(pixels, axis=0)).max(axis=2) > EDGE
        cells[:, 1:] |= np.abs(np.diff(pixels, axis=1)).max(axis=2) > EDGE

    def beside(self, box: Box, clearance: float) -> tuple[float, float]:
        """How far it can grow to the left and to the right."""
        rows, columns = self._cells(box.grown(0.5, -min(0.25 * box.height, 0.4 * clearance)))
        taken = self._taken[rows].any(axis=0)
        margin = 0.04 * self._page.width
        left = min(self._run(taken[: columns.start][::-1]) - clearance, box.x0 - margin)
        right = min(self._run(taken[columns.stop :]) - clearance, self._page.x1 - margin - box.x1)
        return max(0, left), max(0, right)

    def below(self, box: Box, clearance: float) -> float:
        rows, columns = self._cells(box.grown(0, 0.5))
        free = self._run(self._taken[rows.stop :, columns].any(axis=1)) - clearance
        return max(0, min(free, 0.97 * self._page.y1 - box.y1))

    def _run(self, taken: np.ndarray) -> float:
        return (int(taken.argmax()) if taken.any() else len(taken)) / self._scale

    def _cells(self, box: Box) -> tuple[slice, slice]:
        x0, y0, x1, y1 = (max(0, side * self._scale) for side in box)
        return slice(floor(y0), ceil(y1)), slice(floor(x0), ceil(x1))
