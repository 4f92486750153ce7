"""Which way a picture's text runs, and which way each line may."""

from collections.abc import Sequence

import cv2
import numpy as np

from formats.ocr.reading.finding import Core
from formats.ocr.reading.model import Pixels
from formats.ocr.reading.view import resized
from formats.pdf.geometry import Box, view_to_frame

SAME = 2.0  # degrees


def apart(angle: float, other: float, period: float = 360) -> float:
    """How far clockwise the first is of the second, the short way round."""
    return (angle - other + period / 2) % period - period / 2


def main_axis(cores: Sequence[Core]) -> float:
    """The angle, from -45 to 135, along which most of the text lies. Level wins a close contest."""
    long = [core for core in cores if core.is_long] or [core for core in cores if core.is_oblong]
    if not long:
        return 0
    angles = np.array([core.angle for core in long])
    lengths = np.array([core.length for core in long])
    whole = np.arange(-45, 135)
    offsets = (angles - whole[:, None] + 90) % 180 - 90  # (whole, cores)
    support = (abs(offsets) < SAME) @ lengths * np.where(abs(whole) < SAME, 1.5, 1)
    best = support.argmax()
    near = abs(offsets[best]) < SAME
    middle = np.quantile(offsets[best, near], 0.5, weights=lengths[near] ** 2, method="inverted_cdf")
    return float(whole[best] + middle)


def exact_skew(pixels: Pixels, rough: float) -> float:
    """The slope, near this rough one, at which the picture's edges line up best. Zero if it is as good."""
    shrink = max(1, max(pixels.shape) / 1200)
    grey = pixels if pixels.ndim == 2 else pixels[..., 1]
    small = resized(grey, *(max(1, round(side / shrink)) for side in grey.shape[::-1]))
    edges = abs(cv2.Sobel(small, cv2.CV_16S, 0, 1, ksize=1))
    points = np.argwhere(edges > edges.max() / 3)
    points = points[:: len(points) // 30_000 + 1]
    scattered = points + np.random.default_rng(0).random(points.shape)  # or the grid of pixels would win

    def sharpness(skew: float) -> float:
        angle = np.radians(skew)
        heights = scattered @ np.array([np.cos(angle), -np.sin(angle)]) + 2 * max(small.shape)
        rows = np.convolve(np.bincount((4 * heights).astype(int), minlength=1), [1, 2, 3, 4, 3, 2, 1])
        return float(np.square(rows, dtype=float).sum())

    best = max(round(rough, 1) + np.linspace(-0.5, 0.5, 21), key=sharpness)
    return round(float(best), 2) if sharpness(best) > 1.01 * sharpness(0) else 0


def sample_along(cores: Sequence[Core], axis: float, count: int) -> list[Core]:
    """Some of the longer lines, from all over the picture."""
    along = [core for core in cores if abs(apart(angles_of(core, axis)[0], axis, 180)) < 3 * SAME]
    shapes = sorted((core.length / core.thickness for core in along), reverse=True)
    least = shapes[: max(count, len(shapes) // 2)][-1] if shapes else 0
    longer = [core for core in along if core.length / core.thickness >= least]
    count = min(count, len(longer))
    return [longer[(2 * index + 1) * len(longer) // (2 * count)] for index in range(count)]


def angles_of(core: Core, level: float) -> list[float]:
    """The ways that a line may read, likeliest first, in a picture whose rows run along `level`."""
    box = Box.of_points(core.outline.tolist(), view_to_frame(level))
    slope = apart(core.angle, level, 90)
    drift = core.length * abs(np.sin(np.radians(slope)))
    if not core.is_oblong or drift < (0.25 if core.is_long else 0.6) * core.thickness:
        slope = 0
    if abs(slope) > 3 * SAME:
        tilt = apart(core.angle, level, 180)
        return [level + tilt, level + tilt + 180] if abs(tilt) > 45 else [level + tilt]
    if box.height < 1.3 * box.width:
        return [level + slope]
    upright = [level + slope + 90, level + slope - 90]
    return [*upright, level] if core.is_long else [level, *upright]
