"""Telling a strip's letters from its paper, its rules and the lines above and below it."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from formats.ocr.reading.model import Pixels

HEIGHT = 48  # of a line, as RapidOCR's recogniser takes it
MARGIN = 8  # rows beyond that, in which rules and neighbours give themselves away


class Ink(NamedTuple):
    grey: Pixels  # dark on light, whatever the colours were
    mask: NDArray[np.bool_]
    walls: list[float]  # where upright rules cross the strip

    @property
    def runs(self) -> NDArray[np.intp]:
        """(runs, 2): where each stretch of inked columns starts and ends."""
        return np.flatnonzero(np.diff(self.mask.any(axis=0), prepend=False, append=False)).reshape(-1, 2)


def find_ink(pixels: Pixels) -> Ink:
    grey = _dark_on_light(pixels)
    threshold, _ = cv2.threshold(grey[MARGIN:-MARGIN], 0, 1, cv2.THRESH_OTSU)
    dark = (grey <= threshold).astype(np.uint8)
    upright = cv2.morphologyEx(dark, cv2.MORPH_OPEN, np.ones((HEIGHT + MARGIN + 1, 1), np.uint8))
    level = cv2.morphologyEx(dark, cv2.MORPH_OPEN, np.ones((1, 3 * HEIGHT // 2 + 1), np.uint8))
    level[MARGIN + HEIGHT // 6 : MARGIN + 3 * HEIGHT // 4] = 0  # Arabic and Hindi letters join up there.
    rules = cv2.dilate(upright | level, np.ones((3, 3), np.uint8))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(dark & ~rules, connectivity=8)
    top, tall, area = stats[:, cv2.CC_STAT_TOP], stats[:, cv2.CC_STAT_HEIGHT], stats[:, cv2.CC_STAT_AREA]
    bottom, rows = top + tall, len(dark)
    from_above = (bottom <= MARGIN + 2) | ((top == 0) & (bottom < 0.42 * rows))
    from_below = (top >= rows - MARGIN - 2) | ((bottom == rows) & (top > 0.58 * rows))
    own = ~from_above & ~from_below & (area > 2)
    own[0] = False
    return Ink(grey, own[labels], np.flatnonzero(upright.any(axis=0)).tolist())


def _dark_on_light(pixels: Pixels) -> Pixels:
    """Grey from the channel that shows the letters best, with the paper evened out to white."""
    if pixels.ndim == 3:
        pixels = pixels[..., np.argmax(cv2.meanStdDev(pixels[MARGIN:-MARGIN])[1])]
    body = pixels[MARGIN:-MARGIN]
    threshold, _ = cv2.threshold(body, 0, 1, cv2.THRESH_OTSU)
    rim = np.concatenate([body[:4].ravel(), body[-4:].ravel(), body[:, :3].ravel(), body[:, -3:].ravel()])
    if (rim <= threshold).mean() + (body <= threshold).mean() > 1:
        pixels = 255 - pixels
    paper = cv2.morphologyEx(pixels, cv2.MORPH_CLOSE, np.ones((HEIGHT // 2 + 1,) * 2, np.uint8))
    contrast = cv2.subtract(paper, pixels)
    return 255 - np.asarray(cv2.normalize(contrast, contrast, 0, 255, cv2.NORM_MINMAX), np.uint8)
