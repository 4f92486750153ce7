"""A map of what is in the way on a page. It is read from a picture, so it sees what a reader sees."""

import math
from typing import Any, Literal, Self

import numpy as np
import pymupdf
from numpy.typing import NDArray
from pymupdf import mupdf

from formats.pdf.geometry import Box, frame_to_view

ART, TEXT, LETTERING = 1, 2, 4  # an edge in the artwork; a line of text; a pixel that some glyph changes
Side = Literal["left", "right", "up", "down"]
PIXELS_PER_POINT = 2.0
MOST_PIXELS = 3e6
EDGE_CONTRAST = 14
STRIPS = 12


class Surface:
    def __init__(self, cells: NDArray[np.uint8], scale: float) -> None:
        self._cells = np.pad(cells, 1, constant_values=ART)  # The border stands for everything off the page.
        self.scale = scale

    @classmethod
    def blank(cls) -> Self:
        return cls(np.zeros((1, 1), np.uint8), 1.0)

    @classmethod
    def of(cls, page: pymupdf.Page) -> Self:
        scale = scale_for(Box(*page.rect))
        pymupdf.TOOLS.set_icc(False)  # Exact colours take as long again, and edges show without them.
        try:
            drawing = page.get_displaylist(annots=False)
            whole, bare = (draw(drawing, pymupdf.Matrix(scale, scale), text) for text in (True, False))
        finally:
            pymupdf.TOOLS.set_icc(True)
        edges, lettering = steepness(bare) > EDGE_CONTRAST, difference(whole, bare) > 1
        return cls(edges.view(np.uint8) | lettering.view(np.uint8) * np.uint8(LETTERING), scale)

    def take(self, other: Surface, angle: float, box: Box) -> None:
        """Within the box, have the other's edges."""
        self.clear(angle, box, ART)
        own = self._cells[index := self._index(angle, box)]
        if own.shape == (theirs := other._cells[index]).shape:
            self._cells[index] = own | (theirs & ART)

    def mark(self, angle: float, box: Box, kind: int) -> None:
        self._cells[self._index(angle, box)] |= np.uint8(kind)

    def clear(self, angle: float, box: Box, kind: int) -> None:
        self._cells[self._index(angle, box)] &= np.uint8(255 - kind)

    def share(self, angle: float, box: Box, kinds: int) -> float:
        """How much of the box is taken up by these kinds."""
        window = self._cells[self._index(angle, box)]
        return np.count_nonzero(window & kinds) / window.size if window.size else 0.0

    def count_pictured_lines(self) -> int:
        """Roughly: in a narrow strip, print is bands of edges with blank rows between them."""
        count = 0
        for strip in np.array_split(self._cells[1:-1, 1:-1] & ART, STRIPS, axis=1):
            if np.mean(strip.sum(axis=1) <= 0.05 * strip.shape[1]) < 0.25:
                continue  # a photograph
            busy = strip.sum(axis=1) > 0.2 * strip.shape[1]
            heights = np.diff(np.flatnonzero(np.diff(busy, prepend=False, append=False)))[::2] / self.scale
            count += int(np.count_nonzero((heights > 3) & (heights < 16)))
        return count // (STRIPS // 2)

    def has_rule(self, angle: float, box: Box, upright: bool) -> bool:
        """Whether an edge runs right through the box."""
        window = self._cells[self._index(angle, box)] & ART
        return bool(window.size and window.mean(axis=0 if upright else 1).max() > 0.9)

    def reach(
        self, angle: float, box: Box, side: Side, limit: float, kinds: int = ART | TEXT
    ) -> tuple[float, int]:
        """How far the box could grow on one side, and what kind of thing would stop it (0 for none)."""
        x0, y0, x1, y1 = box
        start = 1 / self.scale  # Rounding could put the box's own last pixel in the way.
        zone = {
            "left": Box(x0 - limit, y0, x0 - start, y1),
            "right": Box(x1 + start, y0, x1 + limit, y1),
            "up": Box(x0, y0 - limit, x1, y0 - start),
            "down": Box(x0, y1 + start, x1, y1 + limit),
        }[side]
        window = self._cells[self._index(angle, zone)] & kinds
        found = np.bitwise_or.reduce(window, axis=0 if side in ("left", "right") else 1)
        if side in ("left", "up"):
            found = found[::-1]
        if not (hits := np.flatnonzero(found)).size:
            return max(0.0, limit), 0
        return (int(hits[0]) + 1) / self.scale, TEXT if found[hits[0]] & TEXT else ART

    def _index(self, angle: float, box: Box) -> Any:
        x0, y0, x1, y1 = (round(edge * self.scale) for edge in box)
        height, width = self._cells.shape
        if angle == 0 and x0 >= 0 and y0 >= 0 and x1 < width - 1 and y1 < height - 1:
            return slice(y0 + 1, max(y0, y1) + 1), slice(x0 + 1, max(x0, x1) + 1)
        furthest = round(math.hypot(width, height))
        x0, y0, x1, y1 = (min(max(edge, -furthest), furthest) for edge in (x0, y0, x1, y1))
        cos, sin = frame_to_view(angle)[:2]
        across = np.arange(x0, x1, dtype=np.float32)[None, :] + 0.5
        down = np.arange(y0, y1, dtype=np.float32)[:, None] + 0.5
        if not sin:
            rows, columns = down * cos, across * cos
        elif not cos:
            rows, columns = across * sin, -down * sin
        else:
            rows, columns = across * sin + down * cos, across * cos - down * sin
        return (rows + 1).astype(np.intp).clip(0, height - 1), (columns + 1).astype(np.intp).clip(
            0, width - 1
        )


def scale_for(view: Box) -> float:
    return min(PIXELS_PER_POINT, (MOST_PIXELS / (view.width * view.height)) ** 0.5)


def steepness(pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """How much each pixel's neighbours differ."""
    steep = np.zeros(pixels.shape[:2], np.uint8)
    steep[:, 1:-1] = difference(pixels[:, 2:], pixels[:, :-2])
    np.maximum(steep[1:-1], difference(pixels[2:], pixels[:-2]), out=steep[1:-1])
    return steep


def draw(drawing: pymupdf.DisplayList, scale: pymupdf.Matrix, text: bool) -> NDArray[np.uint8]:
    if text:
        picture = drawing.get_pixmap(scale, pymupdf.csRGB, alpha=False)
    else:
        everywhere = mupdf.fz_rect()
        everywhere.x0, everywhere.y0, everywhere.x1, everywhere.y1 = -1e6, -1e6, 1e6, 1e6
        matrix, culled = mupdf.FzMatrix(scale.a, 0, 0, scale.d, 0, 0), mupdf.vector_fz_rect([everywhere])
        raw = mupdf.fz_new_pixmap_from_display_list_culling_text2(
            drawing.this, matrix, mupdf.fz_device_rgb(), 0, culled
        )
        picture = pymupdf.Pixmap("raw", raw)
    return np.frombuffer(picture.samples, np.uint8).reshape(picture.h, picture.w, 3)


def difference(one: NDArray[np.uint8], other: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """In whichever colour differs most: pale yellow on white is an edge, though it is hardly darker."""
    apart = np.maximum(one, other) - np.minimum(one, other)
    if apart.ndim == 2:
        return apart
    return np.maximum(np.maximum(apart[..., 0], apart[..., 1]), apart[..., 2])
