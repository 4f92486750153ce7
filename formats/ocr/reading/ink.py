"""Telling a strip's letters from its paper, its rules and the lines above and below it."""

from collections.abc import Iterable
from functools import reduce
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from formats.ocr.reading.model import Pixels

HEIGHT = 48  # of a line, as RapidOCR's recogniser takes it
MARGIN = 8  # rows beyond that, in which rules and neighbours give themselves away
FAINTEST = 8  # of 255
INKED = 0.45  # of the strongest stroke nearby


class Ink(NamedTuple):
    grey: Pixels  # dark on light, whatever the colours were
    mask: NDArray[np.bool_]
    walls: list[int]  # where upright rules cross the strip

    @property
    def runs(self) -> NDArray[np.intp]:
        return stretches(self.mask.any(axis=0))

    @property
    def cleaned(self) -> Pixels:
        """The line's own letters, on white."""
        near = cv2.dilate(self.mask.astype(np.uint8), np.ones((5, 5), np.uint8))
        return np.where(near, self.grey, np.uint8(255))

    def share_under(self, spans: Iterable[tuple[float, float, float]]) -> float:
        """How much of the ink these (start, end, confidence) account for."""
        sureness = np.zeros(self.mask.shape[1])
        for start, end, confidence in spans:
            under = sureness[max(0, round(start)) : max(0, round(end))]
            np.maximum(under, confidence, out=under)
        inked = self.mask.any(axis=0)
        return float(sureness[inked].mean()) if inked.any() else 0


def stretches(flags: Any) -> NDArray[np.intp]:
    """(stretches, 2): where each run of true values starts and ends."""
    padded = np.concatenate(([False], flags, [False]))
    return (padded[1:] != padded[:-1]).nonzero()[0].reshape(-1, 2)


def find_ink(pixels: Pixels) -> Ink:
    contrast = _contrast(pixels)
    faint = (contrast > max(FAINTEST, int(contrast[MARGIN:-MARGIN].max()) // 4)).astype(np.uint8)
    upright = cv2.morphologyEx(faint, cv2.MORPH_OPEN, np.ones((HEIGHT + MARGIN + 1, 1), np.uint8))
    level = cv2.morphologyEx(faint, cv2.MORPH_OPEN, np.ones((1, 3 * HEIGHT // 2 + 1), np.uint8))
    level[MARGIN + HEIGHT // 6 : MARGIN + 3 * HEIGHT // 4] = 0  # Arabic and Hindi letters join up there.
    contrast[cv2.dilate(cv2.max(upright, level), np.ones((3, 3), np.uint8)) > 0] = 0
    # Each word is judged by its own strongest stroke, since a line may mix black with pale colours.
    strongest = contrast[MARGIN + 6 : -MARGIN - 6].max(axis=0, keepdims=True)
    nearby = np.maximum(cv2.dilate(strongest, np.ones((1, HEIGHT + 1), np.uint8)), strongest.max() * 0.4)
    strength = cv2.convertScaleAbs(np.minimum(contrast / np.maximum(nearby, FAINTEST * 2), 1), alpha=255)
    mask = _own_letters((strength > 255 * INKED).astype(np.uint8))
    return Ink(255 - np.asarray(strength, np.uint8), mask, np.flatnonzero(upright.any(axis=0)).tolist())


def _own_letters(dark: Pixels) -> NDArray[np.bool_]:
    """Strokes that cross the middle are the line's. Others go to whichever line is nearer."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(dark, connectivity=8)
    top, tall, area = stats[:, cv2.CC_STAT_TOP], stats[:, cv2.CC_STAT_HEIGHT], stats[:, cv2.CC_STAT_AREA]
    bottom, middle, rows = top + tall, top + tall / 2, len(dark)
    real = area > 2
    real[0] = False  # the paper
    central = real & (bottom > 0.45 * rows) & (top < 0.55 * rows)
    above, below = real & ~central & (top == 0), real & ~central & (bottom == rows)
    own = real & ~above & ~below & (bottom > MARGIN) & (top < rows - MARGIN)
    whole = central & (top > 0) & (bottom < rows)
    if not whole.any():
        return own.take(labels)
    first, last = top[whole].min(), bottom[whole].max()
    ceiling = (np.median(bottom[above]) + first) / 2 if above.any() else first - HEIGHT / 3
    floor = (np.median(top[below]) + last) / 2 if below.any() else last + HEIGHT / 3
    mask = (own & (central | ((middle > ceiling) & (middle < floor)))).take(labels)
    if above.any():  # A letter may touch one in the next line.
        mask[: max(0, int(min(ceiling, first)) - 2)] = False
    if below.any():
        mask[int(max(floor, last)) + 2 :] = False
    return mask


def _contrast(pixels: Pixels) -> Pixels:
    """How far each pixel is from the paper round it, in the channel where it is farthest."""
    body = (pixels if pixels.ndim == 2 else cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY))[MARGIN:-MARGIN]
    threshold, _ = cv2.threshold(body, 0, 1, cv2.THRESH_OTSU)
    rim = np.concatenate([body[:4].ravel(), body[-4:].ravel(), body[:, :3].ravel(), body[:, -3:].ravel()])
    is_light_on_dark = (rim <= threshold).mean() + (body <= threshold).mean() > 1
    strokes = cv2.MORPH_TOPHAT if is_light_on_dark else cv2.MORPH_BLACKHAT
    contrast = cv2.morphologyEx(pixels, strokes, np.ones((HEIGHT // 2 + 1,) * 2, np.uint8))
    return np.asarray(reduce(np.maximum, cv2.split(contrast)), np.uint8)
