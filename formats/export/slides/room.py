"""The free space of a page, into which a text box may grow."""

from io import BytesIO
from math import ceil, floor

import numpy as np
from PIL import Image as Pillow

from formats.pdf.geometry import Box
from formats.pdf.structure.model import Image, Sheet

LONGEST_SIDE = 800  # cells
EDGE = 24  # of 255, between two cells of the artwork
SIDE_MARGIN, FOOT_MARGIN = 0.04, 0.03  # of the page
REACH = 0.25  # ems into a text's own box, where an edge that it touches may lie


class Room:
    def __init__(self, sheet: Sheet) -> None:
        self._scale = min(1.0, LONGEST_SIDE / max(sheet.width, sheet.height))
        self._written = np.zeros((ceil(sheet.height * self._scale), ceil(sheet.width * self._scale)), bool)
        self._drawn = self._written.copy()
        self._page = Box(0, 0, sheet.width, sheet.height)

    def take_text(self, box: Box) -> None:
        self._written[self._cells(box)] = True

    def take_shape(self, box: Box) -> None:
        self._drawn[self._cells(box)] = True

    def take_outline(self, box: Box) -> None:
        x0, y0, x1, y1 = box
        for edge in ((x0, y0, x1, y0), (x0, y1, x1, y1), (x0, y0, x0, y1), (x1, y0, x1, y1)):
            self.take_shape(Box(*edge).grown(0.5, 0.5))

    def take_artwork(self, image: Image, box: Box) -> None:
        """Text may grow over a plain or shaded ground, but not across what is drawn on it."""
        if not (cells := self._drawn[self._cells(box)]).size:
            return
        size = cells.shape[1], cells.shape[0]
        with Pillow.open(BytesIO(image.data)) as picture:
            picture.draft("RGB", size)
            pixels = np.asarray(picture.convert("RGB").resize(size, Pillow.Resampling.BOX), np.int16)
        cells[1:] |= np.abs(np.diff(pixels, axis=0)).max(axis=2) > EDGE
        cells[:, 1:] |= np.abs(np.diff(pixels, axis=1)).max(axis=2) > EDGE

    def beside(self, box: Box, size: float) -> tuple[float, float]:
        """How far text of this size can grow to the left and to the right."""
        margin = SIDE_MARGIN * self._page.width
        left, right = box.x0 - margin, self._page.x1 - margin - box.x1
        for grid, reach in ((self._written, -0.5), (self._drawn, REACH * size)):
            rows, columns = self._cells(box.grown(-reach, -0.3 * size))
            taken = grid[rows].max(axis=0, initial=False)
            left = min(left, self._run(taken[: columns.start][::-1]) - reach - 0.8 * size)
            right = min(right, self._run(taken[columns.stop :]) - reach - 0.8 * size)
        return max(0, left), max(0, right)

    def below(self, box: Box, size: float) -> float:
        free = (1 - FOOT_MARGIN) * self._page.y1 - box.y1
        for grid, reach in ((self._written, -0.5), (self._drawn, REACH * size)):
            rows, columns = self._cells(box.grown(0, -reach))
            taken = grid[rows.stop :, columns].max(axis=1, initial=False)
            free = min(free, self._run(taken) - reach - 0.3 * size)
        return max(0, free)

    def _run(self, taken: np.ndarray) -> float:
        return (int(taken.argmax()) if taken.any() else len(taken)) / self._scale

    def _cells(self, box: Box) -> tuple[slice, slice]:
        x0, y0, x1, y1 = (max(0, side * self._scale) for side in box)
        return slice(floor(y0), ceil(y1)), slice(floor(x0), ceil(x1))
